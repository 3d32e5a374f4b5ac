//! Parses blocks of text on other cores while the command goes on reading. A web worker has only one thread, so
//! there the work is done at once.

use std::sync::mpsc::{self, Receiver};

/// Reading and collecting stay on one thread, which cannot feed more than this many others.
const MOST_SPARE_THREADS: usize = 8;

/// The result of work that may still be running on another thread.
pub struct Ahead<T>(Receiver<T>);

/// Returns how many other threads can be kept busy. That is zero on one core, and also when the caller is itself a
/// thread of the pool, where waiting for the others could deadlock.
pub fn spare_threads() -> usize {
    #[cfg(not(target_arch = "wasm32"))]
    let threads = if rayon::current_thread_index().is_some() { 1 } else { rayon::current_num_threads() };
    #[cfg(target_arch = "wasm32")]
    let threads = 1;
    if threads > 1 { MOST_SPARE_THREADS.min(threads) } else { 0 }
}

impl<T: Send + 'static> Ahead<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        // After a bad row nobody waits for the later blocks, so a failure to send is ignored.
        let send = move || drop(sender.send(work()));
        #[cfg(not(target_arch = "wasm32"))]
        if spare_threads() > 0 {
            rayon::spawn(send);
            return Self(receiver);
        }
        send();
        Self(receiver)
    }

    pub fn finish(self) -> T {
        self.0.recv().expect("started work sends its result")
    }
}
