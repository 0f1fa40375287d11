//! How a chunk is numbered: by its family, and by the value of each of the family's fields.

use super::{Family, Theme, families::SPECS};
use crate::perception::View;

/// One blank in a family's phrase.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// A square, named from the real board's side.
    Square,
    Words(&'static [&'static str]),
    /// A number from 0 up to this one, less one.
    Count(usize),
}

impl Field {
    const fn values(self) -> usize {
        match self {
            Self::Square => 64,
            Self::Words(words) => words.len(),
            Self::Count(count) => count,
        }
    }
}

pub(super) struct Spec {
    pub name: &'static str,
    pub theme: Theme,
    /// The chunk in words, with `{0}` for its first field.
    pub phrase: &'static str,
    pub fields: &'static [Field],
}

/// Whether a chunk describes the whole position or one move. Each scope numbers its chunks from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Board,
    Move,
}

/// A chunk's number within its scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkId(pub u16);

const _: () = assert!(Scope::Board.chunks() <= 1 << u16::BITS && Scope::Move.chunks() <= 1 << u16::BITS);

/// The first id of each family, and after them the number of ids in each scope.
const STARTS: [usize; SPECS.len() + 2] = {
    let (mut starts, mut index) = ([0; SPECS.len() + 2], 0);
    while index < SPECS.len() {
        let total = SPECS.len() + Family::ALL[index].scope() as usize;
        starts[index] = starts[total];
        starts[total] += Family::ALL[index].chunks();
        index += 1;
    }
    starts
};

impl Scope {
    pub const fn chunks(self) -> usize {
        STARTS[SPECS.len() + self as usize]
    }
}

impl Family {
    pub const fn name(self) -> &'static str {
        SPECS[self as usize].name
    }

    pub const fn theme(self) -> Theme {
        SPECS[self as usize].theme
    }

    pub const fn scope(self) -> Scope {
        if matches!(self.theme(), Theme::Pattern | Theme::Situation) { Scope::Board } else { Scope::Move }
    }

    /// How many ids it takes.
    pub const fn chunks(self) -> usize {
        let (fields, mut chunks, mut index) = (SPECS[self as usize].fields, 1, 0);
        while index < fields.len() {
            chunks *= fields[index].values();
            index += 1;
        }
        chunks
    }

    pub const fn ids(self) -> std::ops::Range<usize> {
        STARTS[self as usize]..STARTS[self as usize] + self.chunks()
    }

    #[inline(always)]
    pub(super) fn id<const N: usize>(self, values: [usize; N]) -> ChunkId {
        let fields = SPECS[self as usize].fields;
        debug_assert_eq!(fields.len(), N, "{self:?}");
        let mut index = 0;
        for at in 0..N {
            debug_assert!(values[at] < fields[at].values(), "{self:?} {values:?}");
            index = index * fields[at].values() + values[at];
        }
        ChunkId((STARTS[self as usize] + index) as u16)
    }
}

impl ChunkId {
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn family(self, scope: Scope) -> Family {
        // Board families are listed first.
        let (board, moves) = Family::ALL.split_at(Family::ALL.partition_point(|family| family.scope() == Scope::Board));
        let families = if scope == Scope::Board { board } else { moves };
        families[families.partition_point(|&family| STARTS[family as usize] <= self.index()) - 1]
    }

    /// The chunk in words, for the mover of `view`.
    pub fn phrase(self, scope: Scope, view: View) -> String {
        let family = self.family(scope);
        let spec = &SPECS[family as usize];
        let (mut rest, mut phrase) = (self.index() - family.ids().start, spec.phrase.to_owned());
        for (at, field) in spec.fields.iter().enumerate().rev() {
            let value = rest % field.values();
            rest /= field.values();
            let word = match field {
                Field::Square => view.square(shakmaty::Square::new(value as u32)).to_string(),
                Field::Words(words) => words[value].to_owned(),
                Field::Count(_) => value.to_string(),
            };
            phrase = phrase.replace(&format!("{{{at}}}"), &word);
        }
        phrase
    }
}
