//! A solution as problemists write it: threats, variations, duals, tries and set play.

use shakmaty::{Chess, Move, Position};

use super::{
    Answer, Session, moves_of,
    prover::{Goal, Prover, Verdict},
    state::{ATTACKER, DEFENDER, State, pack},
};
use crate::{games::play, perception::View};

/// One of the attacker's moves, with the play after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attack {
    /// The move.
    pub mv: Move,
    /// In how many moves it mates, itself included.
    pub mate_in: u32,
    /// What would mate soonest if the defender passed.
    pub threats: Vec<Attack>,
    /// Whether it threatens nothing, and works only because the defender must move.
    pub is_zugzwang: bool,
    /// The defences that parry a threat, longest first. Deep in a solution, only the main one.
    pub defences: Vec<Defence>,
}

/// One of the defender's moves, with the quickest answers to it. More than one is a dual.
#[derive(Clone, Debug, PartialEq)]
pub struct Defence {
    /// The move.
    pub mv: Move,
    /// The answers.
    pub answers: Vec<Attack>,
}

/// A first move that fails to one defence only.
#[derive(Clone, Debug, PartialEq)]
pub struct Try {
    /// The move, with the play after the other defences.
    pub attack: Attack,
    /// That defence.
    pub refutation: Move,
}

/// All the play of a problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// The defences that would already have an answer if the defender began.
    pub set_play: Vec<Defence>,
    /// The near misses. A move that leaves only one reply is not one.
    pub tries: Vec<Try>,
    /// The key, and any cooks.
    pub keys: Vec<Attack>,
    /// Whether nothing was left out for lack of time.
    pub is_complete: bool,
}

impl Session<'_> {
    /// Writes out the solution of a position that has this answer. Variations branch for `depth` of the defender's
    /// moves, or one fewer in threats, tries and set play, and then follow their main lines.
    pub fn solution(&mut self, position: &Chess, answer: &Answer, within: u32, depth: u32) -> Solution {
        let (view, length, aside) =
            (View(position.turn()), within.min(crate::games::MAX_MATE) as u8, depth.saturating_sub(1).max(1));
        let write = |prover: &mut super::Prover<'_>| {
            let (mut writer, mut solution) = (Writer { prover, view }, Solution::default());
            for &key in &answer.keys {
                let after = after(position, Some(key));
                solution.keys.extend(
                    writer
                        .shortest(&after, DEFENDER, length - 1)
                        .and_then(|rest| writer.attack(position, key, rest + 1, depth, None)),
                );
            }
            for mv in position.legal_moves().into_iter().filter(|mv| length > 1 && !answer.keys.contains(mv)) {
                let refutation = writer.sole_refutation(&after(position, Some(mv)), length - 1);
                let attack = refutation.and_then(|_| writer.attack(position, mv, length, aside, refutation));
                solution.tries.extend(attack.zip(refutation).map(|(attack, refutation)| Try { attack, refutation }));
            }
            if length > 1 && !position.is_check() {
                let passed = after(position, None);
                solution.set_play = writer.defences(&passed, passed.legal_moves().into_iter(), length - 1, aside);
            }
            Solution { is_complete: !writer.prover.stopped, ..solution }
        };
        super::with_stack(within, || self.with_prover(true, write))
    }
}

fn after(position: &Chess, ply: Option<Move>) -> Chess {
    let mut after = position.clone();
    play(&mut after, ply);
    after
}

/// Once its search is stopped, it finds nothing more, and drops what it could not finish.
struct Writer<'a, 'b> {
    prover: &'a mut Prover<'b>,
    view: View,
}

impl Writer<'_, '_> {
    fn verdict(&mut self, position: &Chess, mover: bool, length: u8) -> Verdict {
        let (state, goal) = (State::of(position, self.view), Goal::exactly(length));
        if mover { self.prover.attack(&state, goal) } else { self.prover.defend(&state, goal) }
    }

    fn shortest(&mut self, position: &Chess, mover: bool, within: u8) -> Option<u8> {
        (u8::from(mover)..=within).find(|&length| matches!(self.verdict(position, mover, length), Verdict::Mate(_)))
    }

    fn works(&mut self, position: &Chess, mv: Move, length: u8) -> bool {
        matches!(self.verdict(&after(position, Some(mv)), DEFENDER, length - 1), Verdict::Mate(_))
    }

    /// The attacker's quickest moves, if any mates in time.
    fn answers(&mut self, position: &Chess, within: u8, depth: u32) -> Vec<Attack> {
        let Some(length) = self.shortest(position, ATTACKER, within) else { return Vec::new() };
        let mut moves = position.legal_moves();
        moves.retain(|mv| self.works(position, *mv, length));
        let answers: Option<Vec<Attack>> =
            moves.into_iter().map(|mv| self.attack(position, mv, length, depth, None)).collect();
        answers.unwrap_or_default()
    }

    fn defences(
        &mut self,
        position: &Chess,
        moves: impl Iterator<Item = Move>,
        within: u8,
        depth: u32,
    ) -> Vec<Defence> {
        let answered =
            moves.map(|mv| Defence { mv, answers: self.answers(&after(position, Some(mv)), within, depth - 1) });
        let mut defences: Vec<Defence> = answered.filter(|defence| !defence.answers.is_empty()).collect();
        defences.sort_by_key(|defence| std::cmp::Reverse(defence.answers[0].mate_in));
        defences
    }

    fn attack(&mut self, before: &Chess, mv: Move, length: u8, depth: u32, refutation: Option<Move>) -> Option<Attack> {
        let position = after(before, Some(mv));
        let mut attack =
            Attack { mv, mate_in: length.into(), threats: Vec::new(), is_zugzwang: false, defences: Vec::new() };
        if length > 1 && depth == 0 {
            let (line, _) = self.prover.line(&State::of(&position, self.view), length - 1, true);
            attack.defences = main_line(&moves_of(&position, self.view, &line));
        } else if length > 1 {
            if !position.is_check() {
                attack.threats = self.answers(&after(&position, None), length - 1, depth - 1);
                attack.is_zugzwang = attack.threats.is_empty();
            }
            let mut moves = position.legal_moves();
            moves.retain(|defence| {
                Some(*defence) != refutation && self.parries(&after(&position, Some(*defence)), &attack.threats)
            });
            // If nothing parries, one defence shows the threat carried out.
            if moves.is_empty() && refutation.is_none() {
                moves.extend(position.legal_moves().first().copied());
            }
            attack.defences = self.defences(&position, moves.into_iter(), length - 1, depth);
        }
        // Out of time, a key keeps the variations that are finished, unless even its threat is in doubt.
        (!self.prover.stopped || !attack.defences.is_empty() && refutation.is_none()).then_some(attack)
    }

    fn parries(&mut self, position: &Chess, threats: &[Attack]) -> bool {
        let (view, legal) = (self.view, position.legal_moves());
        threats.is_empty()
            || !threats.iter().all(|threat| {
                let same = legal.iter().find(|&&mv| pack(mv, view) == pack(threat.mv, view));
                same.is_some_and(|&mv| self.works(position, mv, threat.mate_in as u8))
            })
    }

    fn sole_refutation(&mut self, position: &Chess, length: u8) -> Option<Move> {
        let (mut moves, state) = (position.legal_moves(), State::of(position, self.view));
        let (known, view) = (self.prover.table.get(self.prover.table.key(&state, DEFENDER)).mv(), self.view);
        moves.sort_by_key(|&mv| (pack(mv, view) != known, !mv.is_capture()));
        let has_choice = moves.len() > 1;
        let mut holding = moves
            .into_iter()
            .filter(|&mv| !matches!(self.verdict(&after(position, Some(mv)), ATTACKER, length), Verdict::Mate(_)));
        holding.next().filter(|_| has_choice && holding.next().is_none())
    }
}

/// A line that starts with a defence, as a solution without branches.
fn main_line(line: &[Move]) -> Vec<Defence> {
    let [defence, answer, rest @ ..] = line else { return Vec::new() };
    let attack = Attack {
        mv: *answer,
        mate_in: line.len() as u32 / 2,
        threats: Vec::new(),
        is_zugzwang: false,
        defences: main_line(rest),
    };
    vec![Defence { mv: *defence, answers: vec![attack] }]
}
