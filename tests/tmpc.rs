#![allow(dead_code)]
#[path = "cli/connect.rs"]
mod connect;
#[path = "cli/support.rs"]
mod support;
