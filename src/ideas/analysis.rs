//! The searches behind ideas, and what their lines win.

use shakmaty::{Board, Chess, Color, Move, Position, Role};

use crate::{
    Result,
    games::{Game, Ply},
    perception::{
        Played, is_noisy, material, passed,
        purposes::{listed, role_name},
        winning_captures,
    },
    search::{Engine, Limits, Line, Searcher, Value},
};

/// The most plies of a combination that are followed.
const LONGEST: usize = 11;
/// A longer mate is told as what it wins on the way.
const LONGEST_MATE: i32 = 7;
/// A defence that is within this many centipawns of the best must lose the material too.
const AS_GOOD: i32 = 60;

/// Searches around the end of one game.
pub(super) struct Analysis<'a> {
    pub engine: &'a mut Engine<'static>,
    pub game: &'a Game,
    pub position: Chess,
    /// The nodes of an ordinary search.
    pub nodes: u64,
}

/// What a line wins for the side that starts it.
#[derive(Clone, Debug)]
pub(super) struct Gain {
    /// The line as far as it matters.
    pub line: Vec<Played>,
    /// In pawns. A mate has none.
    pub material: Option<i32>,
    /// The lines after other defences that are as good.
    pub variations: Vec<Vec<Played>>,
}

impl Gain {
    pub fn moves(&self) -> Vec<Move> {
        self.line.iter().map(|played| played.mv).collect()
    }

    /// In pawns, where a mate is worth more than any material.
    pub fn size(&self) -> i32 {
        self.material.unwrap_or(100)
    }
}

/// The line of a move, from the best line after it.
pub(super) fn preceded(mv: Move, reply: Line) -> Line {
    Line { moves: [&[mv], &reply.moves[..]].concat(), value: reply.value.before_move(), ..Line::default() }
}

impl Analysis<'_> {
    /// The best lines after some more plies, with `effort` times the ordinary nodes.
    pub fn lines(&mut self, plies: &[Ply], effort: f64, count: usize) -> Result<Vec<Line>> {
        let game =
            Game { start: self.game.start.clone(), moves: [&self.game.moves, plies].concat(), ..Game::default() };
        let (limits, mut all) =
            (Limits { lines: count, ..Limits::nodes((self.nodes as f64 * effort) as u64) }, Vec::new());
        let best = self.engine.search(&game, &limits, &mut |line| {
            all.truncate(line.place);
            all.push(line.clone());
        })?;
        Ok(if all.is_empty() { vec![best] } else { all })
    }

    pub fn search(&mut self, plies: &[Ply], effort: f64) -> Result<Line> {
        Ok(self.lines(plies, effort, 1)?.swap_remove(0))
    }

    /// A line that starts after `plies`, searched again from its fifth ply on, since its end is its weakest part.
    pub fn lengthened(&mut self, plies: &[Ply], moves: &[Move]) -> Result<Vec<Move>> {
        let kept = &moves[..moves.len().min(4)];
        let rest = self.search(&Vec::from_iter(plies.iter().copied().chain(kept.iter().copied().map(Some))), 4.0)?;
        Ok([kept, &rest.moves].concat())
    }

    fn after(&self, plies: &[Ply]) -> Chess {
        Game { start: self.position.clone(), moves: plies.to_vec(), ..Game::default() }.end()
    }

    /// What a line that starts after `plies` wins, beyond a `debt` of so many pawns. It is worth `value` to its first mover.
    pub fn gain(&mut self, plies: &[Ply], moves: &[Move], value: Value, debt: i32) -> Result<Option<Gain>> {
        let (start, is_winning) = (self.after(plies), value.centipawns() > 0);
        let (side, mut moves, mates) =
            (start.turn(), moves.to_vec(), is_winning && value.mate().is_some_and(|moves| moves <= LONGEST_MATE));
        let lead = |line: &[Played], plies: usize| {
            material(line[plies - 1].board(), side) - material(start.board(), side) - debt
        };
        let first = Played::line(&start, &moves);
        let is_barren = first.len() >= 4
            && value.centipawns() < 100 * material(start.board(), side) + 200
            && (2..=first.len()).step_by(2).all(|plies| lead(&first, plies) <= 0);
        // A value of exactly 0 is a repetition, and what its line would go on to win is not forced.
        let is_repeating = value == Value::default()
            && first.iter().step_by(2).take(2).all(|own| own.after.is_check() && !own.mv.is_capture());
        if moves.is_empty() || is_repeating || !mates && (is_barren || !is_winning && value.mate().is_some()) {
            return Ok(None);
        }
        let (mut turn, mut quiet) = (2, 0);
        let line = loop {
            let further = |moves: &[Move]| Vec::from_iter(plies.iter().copied().chain(moves.iter().copied().map(Some)));
            // The end of a principal variation is its weakest part, so it is searched again from nearer by.
            if moves.len() < turn + 3
                && !Played::line(&start, &moves).last().is_some_and(|last| last.after.is_game_over())
            {
                moves.truncate((turn - 1).min(moves.len()));
                moves.extend(self.search(&further(&moves), 0.4)?.moves);
            }
            let line = Played::line(&start, &moves);
            if mates && line.len() % 2 == 1 && line[line.len() - 1].after.is_checkmate() {
                return Ok(Some(Gain { line, material: None, variations: Vec::new() }));
            }
            let Some(next) = line.get(turn).filter(|_| turn < LONGEST + 2 * usize::from(mates)) else { break line };
            if !mates && !is_noisy(next.mv) && !next.before.is_check() {
                // An engine is in no hurry to take what cannot get away, and a person is.
                let prize = winning_captures(&next.before)
                    .first()
                    .copied()
                    .filter(|&(_, net)| lead(&line, turn) <= 0 && lead(&line, turn) + net > 0);
                let taken = prize.map(|(capture, _)| [&moves[..turn], &[capture]].concat());
                let answer = taken.as_ref().map(|taken| self.search(&further(taken), 0.4)).transpose()?;
                match taken.zip(answer).filter(|(_, answer)| {
                    -answer.value.centipawns() >= value.centipawns() - 40 - value.centipawns().abs() / 3
                }) {
                    Some((taken, answer)) => moves = [taken, answer.moves].concat(),
                    None if next.after.is_check() && lead(&line, turn) <= 0 => {}
                    None if quiet == 1 || lead(&line, turn) > 0 && !next.after.is_check() => break line,
                    None => quiet += 1,
                }
            }
            turn += 2;
        };
        // What is won counts only if it is still there once the captures that follow are over.
        let turn = turn.min(line.len());
        let rest = (turn + 2..line.len())
            .step_by(2)
            .find(|&ply| !is_noisy(line[ply].mv) && !line[ply].before.is_check())
            .unwrap_or(line.len());
        let kept = lead(&line, turn).min(lead(&line, rest).max(lead(&line, (rest + 1).min(line.len()))));
        let is_settled = |ply: usize| line.get(ply).is_none_or(|next| next.to != line[ply - 1].to);
        let holds = |end: usize| {
            (end..=turn)
                .step_by(2)
                .filter(|&ply| ply == end || is_settled(ply))
                .map(|ply| lead(&line, ply))
                .fold(kept, i32::min)
        };
        // The shortest line that wins most of it is the point, and the rest is mopping up.
        let end = (2..=turn).step_by(2).find(|&end| holds(end) >= (kept - 1 - kept / 4).max(1));
        Ok(end.and_then(|end| {
            let material = holds(end);
            let end = (1..=end).rev().find(|&plies| is_noisy(line[plies - 1].mv)).unwrap_or(1);
            let end = if lead(&line, 1) == material && lead(&line, 2) == material && line[0].mv.is_capture() {
                1
            } else {
                end
            };
            // Over many moves, a pawn is won in one line and not in the next.
            (material > 1 || end <= 5).then(|| Gain {
                line: line[..end].to_vec(),
                material: Some(material),
                variations: Vec::new(),
            })
        }))
    }

    /// The same if the defender has no other first reply that is about as good and gives up less.
    pub fn forced_gain(&mut self, plies: &[Ply], moves: &[Move], value: Value, debt: i32) -> Result<Option<Gain>> {
        let Some(mut gain) = self.gain(plies, moves, value, debt)? else { return Ok(None) };
        if gain.material.is_none() {
            return Ok(Some(gain));
        }
        let defences =
            self.lines(&[plies, &[Some(moves[0])]].concat(), if gain.line.len() > 2 { 4.0 } else { 1.0 }, 3)?;
        let least = defences[0].value.centipawns() - AS_GOOD;
        // Where a piece falls and the value shows it, a defence that keeps it a little longer changes nothing.
        let lead = material(gain.line[gain.line.len() - 1].board(), gain.line[0].side);
        let (is_plain, mut variations) = (gain.size() >= 2 && -least >= 80 * lead + AS_GOOD, Vec::new());
        for defence in defences.iter().filter(|defence| defence.value.centipawns() >= least) {
            match self.gain(plies, &[&moves[..1], &defence.moves].concat(), -defence.value, debt)? {
                Some(other) if other.size() < gain.size() - gain.size() / 4 => {
                    variations.push(std::mem::replace(&mut gain, other).line)
                }
                Some(other) => variations.push(other.line),
                None if is_plain => {}
                None => return Ok(None),
            }
        }
        gain.variations = variations;
        Ok(Some(gain))
    }
}

/// The start of a best line, up to the capture that leaves its first mover ahead by more than `debt`, if that lead lasts.
/// Another defence may give up something else, so it proves no amount.
pub(super) fn inroad(start: &Chess, moves: &[Move], debt: i32) -> Option<Vec<Played>> {
    let (mut line, side) = (Played::line(start, moves), start.turn());
    let lead = |played: &Played| material(played.board(), side) - material(start.board(), side) - debt;
    let lasts = |at: usize| {
        // What the other side gives up of its own accord was not won.
        let is_gift = at > 0 && line[at - 1].to == line[at].to && line[at - 1].net() < -1;
        is_noisy(line[at].mv)
            && !is_gift
            && line[at..].iter().take(4).enumerate().all(|(later, own)| {
                lead(own) > 0
                    || later % 2 == 1
                        && line.get(at + later + 1).is_some_and(|next| next.to == own.to && lead(next) > 0)
            })
    };
    let end = (0..line.len().min(9)).step_by(2).find(|&at| lasts(at) && line[at].net() > 0)?;
    line.truncate(end + 1);
    // A pawn that falls many moves later is what the first move was about only if each move on the way is forcing.
    let is_forcing =
        |own: &Played| is_noisy(own.mv) || passed(&own.after).is_none_or(|next| !winning_captures(&next).is_empty());
    (end <= 4 || line[end].mv.capture() != Some(Role::Pawn) || line.iter().step_by(2).all(is_forcing)).then_some(line)
}

/// What `side` has won between two boards: "a piece", "the exchange", "the queen for a rook".
pub(super) fn spoils(before: &Board, after: &Board, side: Color) -> String {
    let change = |role: Role, color: Color| {
        after.by_piece(role.of(color)).count() as i32 - before.by_piece(role.of(color)).count() as i32
    };
    let [pawns, knights, bishops, rooks, queens, _] = Role::ALL.map(|role| change(role, side) - change(role, !side));
    if change(Role::Queen, side) > 0 {
        return "a new queen".into();
    }
    let minor = match (knights, bishops) {
        (_, 0) if change(Role::Bishop, side) == 0 && knights.abs() == 1 => role_name(Role::Knight),
        (0, _) if change(Role::Knight, side) == 0 && bishops.abs() == 1 => role_name(Role::Bishop),
        _ => "piece",
    };
    let is_exchange = (rooks, knights + bishops, queens) == (1, -1, 0);
    let counts = [(queens, "queen"), (rooks, "rook"), (knights + bishops, minor), (pawns, "pawn")];
    let names = |sign: i32| {
        let name = |&(count, name): &(i32, &str)| match (count * sign, name) {
            (1, "rook") if is_exchange => Some("the exchange".into()),
            (_, "knight" | "bishop" | "piece") if is_exchange => None,
            (1, "queen") => Some("the queen".into()),
            (1, _) => Some(format!("a {name}")),
            (count @ 2.., _) => {
                Some(format!("{} {name}s", ["two", "three", "four"].get(count as usize - 2).unwrap_or(&"several")))
            }
            _ => None,
        };
        listed(counts.iter().filter_map(name))
    };
    match (names(1), names(-1)) {
        (won, _) if won.is_empty() || change(Role::Queen, !side) > 0 => "material".into(),
        (won, given) if given.is_empty() => won,
        (won, given) => format!("{won} for {given}"),
    }
}
