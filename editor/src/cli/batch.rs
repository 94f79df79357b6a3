//! What `check` and `export` share: several files in one call, `--json` and `--strict`.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::Args;
use moorea_engine::Project;
use serde_json::{Map, Value};

use super::{Choices, Exit, Failure, print, warn};

#[derive(Args)]
pub struct Batch {
    /// The projects or rigs
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print the result as one line of JSON, warnings and errors included
    #[arg(long)]
    json: bool,
    /// Fail if there is a warning; an export then writes nothing
    #[arg(long)]
    strict: bool,
}

/// What came of one file.
#[derive(Default)]
pub struct Outcome {
    /// The result, for a person.
    pub text: String,
    /// The result, for a program.
    pub data: Map<String, Value>,
    /// Those that came after opening it.
    pub warnings: Vec<String>,
    /// What is worth knowing, and is no fault.
    pub notes: Vec<String>,
    pub failure: Option<Failure>,
    file: PathBuf,
    opening_warnings: Vec<String>,
}

/// A fault in the arguments that shows only once the files are known.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

impl Outcome {
    /// Does `work` on a project, if it opened.
    pub fn of(
        file: &Path,
        opened: Result<Project, Failure>,
        work: impl FnOnce(&Project, &mut Self) -> Result<(), Failure>,
    ) -> Self {
        let mut outcome = Self { file: file.to_owned(), ..Self::default() };
        let result = opened.and_then(|project| {
            outcome.opening_warnings = project.warnings().to_vec();
            work(&project, &mut outcome)
        });
        Self { failure: result.err(), ..outcome }
    }

    fn all_warnings(&self) -> impl Iterator<Item = &String> {
        self.opening_warnings.iter().chain(&self.warnings)
    }

    fn to_json(&self) -> Value {
        let mut entry = Map::new();
        entry.insert("file".into(), self.file.display().to_string().into());
        entry.insert("ok".into(), self.failure.is_none().into());
        entry.insert("error".into(), self.failure.as_ref().map(ToString::to_string).into());
        entry.insert("warnings".into(), self.all_warnings().cloned().collect());
        entry.insert("notes".into(), self.notes.clone().into());
        entry.extend(self.data.clone());
        entry.into()
    }

    fn exit_code(&self) -> u8 {
        self.failure.as_ref().map_or(0, |failure| if failure.is::<Usage>() { 2 } else { 1 })
    }
}

impl Batch {
    /// Does `work` on each file, and goes on after one that fails.
    pub(super) fn run(
        &self,
        choices: &Choices,
        mut work: impl FnMut(usize, &Project, &mut Outcome) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let outcomes = self.files.iter().enumerate().map(|(index, file)| {
            Outcome::of(file, choices.open_quietly(file), |project, outcome| work(index, project, outcome))
        });
        Exit::unless_zero(self.report(outcomes)?)
    }

    /// Fails under `--strict`, if there has been a warning.
    pub fn hold_to_strictness(&self, outcome: &Outcome) -> Result<(), Failure> {
        match outcome.all_warnings().count() {
            1 if self.strict => Err("--strict allows no warning, and there is 1".into()),
            count @ 2.. if self.strict => Err(format!("--strict allows no warning, and there are {count}").into()),
            _ => Ok(()),
        }
    }

    /// Prints each outcome as it comes, or all as one line of JSON. Returns the worst exit code.
    pub fn report(&self, outcomes: impl Iterator<Item = Outcome>) -> Result<u8, Failure> {
        let (mut entries, mut code) = (Vec::new(), 0);
        for outcome in outcomes {
            self.complain(&outcome);
            code = outcome.exit_code().max(code);
            if self.json {
                entries.push(outcome.to_json());
            } else {
                print(&outcome.text)?;
            }
        }
        if self.json {
            print(&format!("{}\n", serde_json::json!({ "ok": code == 0, "files": entries })))?;
        }
        Ok(code)
    }

    fn complain(&self, outcome: &Outcome) {
        let lead = format!("{}: ", outcome.file.display());
        let located = |text: &str| {
            if self.files.len() > 1 && !text.starts_with(&lead) { format!("{lead}{text}") } else { text.to_owned() }
        };
        outcome.opening_warnings.iter().for_each(|warning| warn(&format!("{lead}{warning}")));
        outcome.warnings.iter().for_each(|warning| warn(&located(warning)));
        outcome.notes.iter().for_each(|note| eprintln!("note: {}", located(note).replace(char::is_control, " ")));
        if let Some(failure) = &outcome.failure {
            eprintln!("error: {}", located(&failure.to_string()).replace(char::is_control, " "));
        }
    }
}
