//! Work that the command does on other cores while it goes on reading. A web worker has one thread.

use std::sync::mpsc::{self, Receiver};

/// Reading and collecting stay on one thread, which cannot feed more than this many others.
const MOST_HELPERS: usize = 8;

pub struct Ahead<T>(Receiver<T>);

/// How many cores can be kept busy. None if the caller is all there is, or is itself of the pool.
pub fn helpers() -> usize {
    #[cfg(not(target_arch = "wasm32"))]
    let threads = if rayon::current_thread_index().is_some() { 1 } else { rayon::current_num_threads() };
    #[cfg(target_arch = "wasm32")]
    let threads = 1;
    if threads > 1 { MOST_HELPERS.min(threads) } else { 0 }
}

impl<T: Send + 'static> Ahead<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        // After a bad row, nobody waits for the rest.
        let send = move || drop(sender.send(work()));
        #[cfg(not(target_arch = "wasm32"))]
        if helpers() > 0 {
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
