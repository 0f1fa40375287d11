use std::{collections::VecDeque, sync::mpsc};

use crate::Result;

/// Maps a stream on rayon's threads and consumes the results in order, holding only a few items at a time.
pub(crate) fn map_in_order<I: Send, O: Send>(
    mut next: impl FnMut() -> Result<Option<I>>,
    map: impl Fn(I) -> O + Sync,
    mut consume: impl FnMut(O) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    // A pool thread that waited here could be the one that its own tasks need.
    if threads == 1 || rayon::current_thread_index().is_some() {
        while let Some(item) = next()? {
            consume(map(item))?;
        }
        return Ok(());
    }
    let map = &map;
    rayon::in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::new();
        let mut drain_to = |pending: &mut VecDeque<mpsc::Receiver<O>>, keep: usize| {
            let ready = pending.len().saturating_sub(keep);
            // A task that sends nothing has panicked, and the scope passes that on.
            pending.drain(..ready).filter_map(|receiver| receiver.recv().ok()).try_for_each(&mut consume)
        };
        while let Some(item) = next()? {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| drop(sender.send(map(item))));
            pending.push_back(receiver);
            drain_to(&mut pending, 3 * threads)?;
        }
        drain_to(&mut pending, 0)
    })
}
