//! Long work: without the GIL, open to Ctrl-C, and with its errors as exceptions.

use std::{
    io, panic,
    sync::{Arc, Mutex, OnceLock, mpsc},
    time::Duration,
};

use degroot::{Error, Progress, search::Signals};
use pyo3::{exceptions::PyValueError, prelude::*};

const POLL: Duration = Duration::from_millis(40);
const STACK_BYTES: usize = 16 << 20;

static PROCESS: OnceLock<u32> = OnceLock::new();

pub fn note_process() {
    PROCESS.get_or_init(std::process::id);
}

/// The exception for an error, with the command line's message.
pub fn exception(error: Error) -> PyErr {
    let code = |reason: &str| reason.strip_suffix(')')?.rsplit_once("(os error ")?.1.parse().ok();
    match error {
        Error::File { ref reason, .. } if let Some(code) = code(reason) => {
            io::Error::new(io::Error::from_raw_os_error(code).kind(), error.to_string()).into()
        }
        Error::Output(cause) => cause.into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// What work is given to learn that it is no longer wanted, and to leave notes in.
#[derive(Default)]
pub struct Watch {
    pub signals: Arc<Signals>,
    pub notes: Mutex<Vec<String>>,
}

/// All long work reports its progress, so unwinding from there stops any of it and removes its unfinished files.
impl Progress for Watch {
    fn advance(&self, _steps: u64) {
        if self.signals.is_stopped() {
            panic::resume_unwind(Box::new(()));
        }
    }

    fn note(&self, text: &str) {
        self.notes.lock().into_iter().for_each(|mut notes| notes.push(text.into()));
    }
}

/// Runs `work` on all cores, or `alone` on one, while this thread looks out for signals.
pub fn perform<T: Send>(
    python: Python<'_>,
    alone: bool,
    work: impl FnOnce(&Watch) -> degroot::Result<T> + Send,
) -> PyResult<T> {
    // A forked process has its parent's pool without the threads.
    let (watch, alone) = (&Watch::default(), alone || PROCESS.get() != Some(&std::process::id()));
    let pool = alone
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build())
        .transpose()
        .map_err(io::Error::other)?;
    python.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _running = running;
                match pool {
                    Some(pool) => pool.install(|| work(watch)),
                    None => work(watch),
                }
            })?;
            let mut signalled = Ok(());
            while signalled.is_ok() && ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                signalled = Python::attach(|python| python.check_signals()).inspect_err(|_| watch.signals.stop());
            }
            let outcome = worker.join();
            signalled?;
            outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)).map_err(exception)
        })
    })
}
