use std::sync::{Mutex, PoisonError};

use super::{Engine, EngineCommand, Guidance, OutsideEngine, Searcher, Tablebases};
use crate::{Result, advisor::Budget};

/// About how fast our engine searches on one thread.
pub(crate) const NODES_A_MILLISECOND: u64 = 2200;

/// Engines of one kind, started as threads come to need them. The default is ours.
#[derive(Default)]
pub(crate) struct Searchers {
    /// For ours. They must be set before it is first lent.
    pub tablebases: Tablebases,
    program: Option<EngineCommand>,
    /// The size of our engine's table, if not the usual.
    megabytes: Option<usize>,
    idle: Mutex<Vec<Box<dyn Searcher>>>,
}

impl Searchers {
    /// A program is started at once, so that one that fails does so before other work.
    pub fn new(program: Option<&EngineCommand>) -> Result<Self> {
        let searchers = Self { program: program.cloned(), ..Self::default() };
        searchers.with(|_| Ok(()))?;
        Ok(searchers)
    }

    /// Our engine with a table no larger than a budget fills, since it is cleared for every position.
    pub fn sized_for(budget: Budget) -> Self {
        let nodes = match budget {
            Budget::Nodes(nodes) => nodes,
            Budget::Time(time) => time.as_millis() as u64 * NODES_A_MILLISECOND,
        };
        Self { megabytes: Some((nodes as usize >> 15).clamp(1, Engine::MEGABYTES)), ..Self::default() }
    }

    /// Whether they are our engine.
    pub fn are_ours(&self) -> bool {
        self.program.is_none()
    }

    /// Lends an engine. One that fails is ended.
    pub fn with<T>(&self, work: impl FnOnce(&mut dyn Searcher) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut searcher: Box<dyn Searcher> = match (spare, &self.program) {
            (Some(searcher), _) => searcher,
            (None, Some(program)) => Box::new(OutsideEngine::start(program)?),
            (None, None) => {
                let mut engine = Engine::sized(self.megabytes.unwrap_or(Engine::MEGABYTES), None, Guidance::NONE);
                engine.tablebases = self.tablebases.clone();
                Box::new(engine)
            }
        };
        work(&mut *searcher).inspect(|_| idle().push(searcher))
    }
}
