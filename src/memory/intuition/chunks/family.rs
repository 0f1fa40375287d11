//! How a chunk is numbered: by its family, and by the value of each of the family's fields.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::{Family, Theme, families::SPECS};
use crate::perception::View;

const MAX_FIELDS: usize = 5;

/// One blank in a family's phrase.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// A square, named from the real board's side.
    Square,
    /// How many values it has, which files depend on, and the words for each, which they do not.
    Words(usize, &'static [&'static str]),
    /// A number from 0 up to this one, less one.
    Count(usize),
}

impl Field {
    const fn values(self) -> usize {
        match self {
            Self::Square => 64,
            Self::Words(count, _) | Self::Count(count) => count,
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
        if matches!(self.theme(), Theme::Pattern | Theme::Situation | Theme::Conditions) {
            Scope::Board
        } else {
            Scope::Move
        }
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
        static FAMILIES: LazyLock<[Vec<Family>; 2]> = LazyLock::new(|| {
            [Scope::Board, Scope::Move].map(|scope| {
                let families = Family::ALL.iter().filter(|family| family.scope() == scope);
                families.flat_map(|&family| std::iter::repeat_n(family, family.chunks())).collect()
            })
        });
        FAMILIES[scope as usize][self.index()]
    }

    /// The value of each of its family's fields.
    pub(super) fn values(self, scope: Scope) -> ArrayVec<usize, MAX_FIELDS> {
        let family = self.family(scope);
        let mut rest = self.index() - family.ids().start;
        let split_off = |field: &Field| {
            let value = rest % field.values();
            rest /= field.values();
            value
        };
        let mut values: ArrayVec<_, _> = SPECS[family as usize].fields.iter().rev().map(split_off).collect();
        values.reverse();
        values
    }

    /// The chunk in words, for the mover of `view`.
    pub fn phrase(self, scope: Scope, view: View) -> String {
        let (spec, values) = (&SPECS[self.family(scope) as usize], self.values(scope));
        let mut parts = spec.phrase.split(['{', '}']);
        let mut phrase = String::with_capacity(96) + parts.next().unwrap_or_default();
        while let (Some(Ok(at)), Some(after)) = (parts.next().map(str::parse::<usize>), parts.next()) {
            match spec.fields[at] {
                Field::Square => phrase += &view.square(shakmaty::Square::new(values[at] as u32)).to_string(),
                Field::Words(_, words) => phrase += words[values[at]],
                Field::Count(_) => phrase += &values[at].to_string(),
            }
            phrase += after;
        }
        phrase
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_id_decodes_into_words_of_its_own() {
        for &family in Family::ALL {
            let mut phrases = HashSet::new();
            for id in family.ids().map(|id| ChunkId(id as u16)) {
                assert_eq!(id.family(family.scope()), family);
                let phrase = id.phrase(family.scope(), View(shakmaty::Color::White));
                assert!(!phrase.contains(['{', '}']) && phrases.insert(phrase.clone()), "{family:?}: {phrase}");
            }
        }
    }
}
