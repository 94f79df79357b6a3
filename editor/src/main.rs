//! The `moorea` binary: the editor, and its command line.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => match failure.downcast_ref() {
            Some(&cli::Exit(code)) => ExitCode::from(code),
            None => {
                eprintln!("error: {failure}");
                ExitCode::FAILURE
            }
        },
    }
}
