//! The lessons, which the page works out on its own thread so that they answer within a frame.

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Fallible, each_to_ts};
use crate::lessons::{Knobs, Lesson, LessonControl, View};

#[derive(Deserialize, Tsify)]
pub struct LessonSettings(Vec<(String, f64)>);

#[derive(Serialize, Tsify)]
pub struct LessonState {
    knobs: Knobs,
    view: View,
}

fn lesson(id: &str) -> Fallible<&'static Lesson> {
    Lesson::named(id).ok_or_else(|| JsError::new("There is no such lesson."))
}

#[wasm_bindgen(js_name = lessonControls)]
pub fn lesson_controls(id: &str) -> Fallible<Vec<Ts<LessonControl>>> {
    each_to_ts((lesson(id)?.controls)())
}

#[wasm_bindgen(js_name = lessonState)]
pub fn lesson_state(id: &str, settings: Ts<LessonSettings>) -> Fallible<Ts<LessonState>> {
    let lesson = lesson(id)?;
    let settings = settings.to_rust()?.0;
    Ok(LessonState { knobs: lesson.knobs(&settings), view: lesson.view(&settings) }.into_ts()?)
}
