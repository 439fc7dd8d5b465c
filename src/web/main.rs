//! The playground's binding. A worker passes each request to [`serve`] as JSON, and the replies go
//! to the page as messages. `page/protocol.ts` has the types of both.
//!
//! It is a program of its own, so it can use only the library's public API.

mod figure;
mod output;
mod problem;
mod read;
mod solve;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use problem::Problem;
use qsolve::{Goal, Result, Source};
use solve::options;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

fn post(message: Value) {
    post_message(&message.to_string());
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Decode { name: String, bytes: Vec<u8> },
    Read { problem: Problem },
    Attacks { problem: Problem, kind: usize, cell: (u32, u32) },
    Diagram { problem: Problem, piece: String },
    Count { problem: Problem },
    List { problem: Problem, most: u64, seconds: Option<f64> },
    Optimise { problem: Problem },
    Unique { problem: Problem },
    Sample { problem: Problem, most: u64, seed: u64 },
    Heatmap { problem: Problem, group: Option<String> },
    Forced { problem: Problem },
    Output { problem: Problem },
    Conflict { problem: Problem },
}

/// Runs once, when a worker starts the module.
fn main() {
    std::panic::set_hook(Box::new(|panic| post(json!({ "panic": panic.to_string() }))));
}

/// Answers one request. Its last message is a reply, an error or a panic.
#[wasm_bindgen]
pub fn serve(request: &str) {
    let request = serde_json::from_str(request).expect("the page keeps to the protocol");
    post(match reply(request) {
        Ok(reply) => json!({ "reply": reply }),
        Err(error) => json!({ "error": read::error(&error, None) }),
    });
}

fn reply(request: Request) -> Result<Value> {
    match request {
        Request::Decode { name, bytes } => Ok(Source::from_bytes(name, bytes)?.text().into()),
        Request::Read { problem } => Ok(read::read(&problem)),
        Request::Attacks { problem, kind, cell: (row, col) } => {
            Ok(json!(problem.case()?.attacks(kind, row, col)?))
        }
        Request::Diagram { problem, piece } => Ok(read::diagram(&problem, &piece)?.into()),
        Request::Count { problem } => solve::count(&problem.case()?),
        Request::List { problem, most, seconds } => solve::list(&problem.case()?, most, seconds),
        Request::Optimise { problem } => solve::answer(&problem.case()?, Goal::Optimum, &options()),
        Request::Unique { problem } => solve::answer(&problem.case()?, Goal::Unique, &options()),
        Request::Sample { problem, most, seed } => {
            solve::answer(&problem.case()?, Goal::Sample(most), &options().seed(seed))
        }
        Request::Heatmap { problem, group } => solve::heatmap(problem.case()?, group.as_deref()),
        Request::Forced { problem } => solve::overview(&problem.case()?, Goal::Forced),
        Request::Output { problem } => output::write(problem.model()?),
        Request::Conflict { problem } => Ok(solve::conflict(&problem.case()?)),
    }
}
