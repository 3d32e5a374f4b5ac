//! Handing a panic's message to the page. Without it, a panic and a failed allocation are the same bare trap.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

thread_local! {
    /// The panic hook must be `Send`, which a JavaScript function is not.
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Calls `listener` with the message and source line of each panic, just before the trap.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        let place = panic.location().map(|place| format!(", at {place}")).unwrap_or_default();
        LISTENER.with_borrow(|listener| {
            if let Some(listener) = listener {
                // The trap follows whether or not the listener succeeds.
                drop(listener.call1(&JsValue::NULL, &format!("{message}{place}").into()));
            }
        });
    }));
}
