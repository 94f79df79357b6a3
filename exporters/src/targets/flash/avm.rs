//! Just enough of a compiler for ActionScript 2's stack machine.

use swf::avm1::types::{Action, DefineFunction, If, Push, Value};
use swf::avm1::write::Writer;

use super::SWF_VERSION;
use crate::ExportError;

/// An expression, or statements.
#[derive(Clone, Debug, Default)]
pub(super) struct Code {
    bytes: Vec<u8>,
    /// Why some part could not be written.
    fault: Option<String>,
}

impl Code {
    pub fn of(action: Action) -> Self {
        let mut bytes = Vec::new();
        let fault = Writer::new(&mut bytes, SWF_VERSION).write_action(&action).err().map(|cause| cause.to_string());
        Self { bytes, fault }
    }

    pub fn then(mut self, next: Self) -> Self {
        self.bytes.extend(next.bytes);
        Self { bytes: self.bytes, fault: self.fault.or(next.fault) }
    }

    /// This expression and another, joined by an operator.
    pub fn with(self, operator: Action, other: impl Into<Self>) -> Self {
        self.then(other.into()).then(Self::of(operator))
    }

    pub fn member(self, name: impl Into<Self>) -> Self {
        self.with(Action::GetMember, name)
    }

    pub fn not(self) -> Self {
        self.then(Self::of(Action::Not))
    }

    /// This expression as a statement.
    pub fn run(self) -> Self {
        self.then(Self::of(Action::Pop))
    }

    /// The contents of a `DoAction` tag; none if there is no statement.
    pub fn finish(self) -> Result<Vec<u8>, ExportError> {
        match self.fault {
            Some(cause) => Err(ExportError::Limit(format!("a name or an event's data is too long for Flash: {cause}"))),
            None if self.bytes.is_empty() => Ok(self.bytes),
            None => Ok(self.then(Self::of(Action::End)).bytes),
        }
    }
}

impl From<f64> for Code {
    fn from(number: f64) -> Self {
        Self::of(Action::Push(Push { values: vec![Value::Double(number)] }))
    }
}

impl From<&str> for Code {
    fn from(text: &str) -> Self {
        Self::of(Action::Push(Push { values: vec![Value::Str(without_nul(text).as_str().into())] }))
    }
}

/// A NUL would end a string early, and what follows would be read as code.
pub(super) fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

pub(super) fn block(statements: impl IntoIterator<Item = Code>) -> Code {
    statements.into_iter().fold(Code::default(), Code::then)
}

pub(super) fn get(variable: &str) -> Code {
    Code::from(variable).then(Code::of(Action::GetVariable))
}

pub(super) fn set(variable: &str, value: impl Into<Code>) -> Code {
    Code::from(variable).with(Action::SetVariable, value)
}

pub(super) fn give(value: impl Into<Code>) -> Code {
    value.into().then(Code::of(Action::Return))
}

pub(super) fn call<const N: usize>(object: Code, method: &str, arguments: [Code; N]) -> Code {
    block(arguments.into_iter().rev()).then((N as f64).into()).then(object).with(Action::CallMethod, method)
}

pub(super) fn object(fields: impl ExactSizeIterator<Item = (Code, Code)>) -> Code {
    let count = fields.len() as f64;
    block(fields.map(|(name, value)| name.then(value))).with(Action::InitObject, count)
}

pub(super) fn unless(condition: Code, body: Code) -> Code {
    match i16::try_from(body.bytes.len()) {
        Ok(offset) => condition.then(Code::of(Action::If(If { offset }))).then(body),
        Err(_) => Code { fault: Some(format!("a branch of {} bytes", body.bytes.len())), ..Code::default() },
    }
}

pub(super) fn function(parameters: &[&str], body: Code) -> Code {
    let params = parameters.iter().map(|name| (*name).into()).collect();
    let code = Code::of(Action::DefineFunction(DefineFunction { name: "".into(), params, actions: &body.bytes }));
    Code { fault: body.fault.or(code.fault), bytes: code.bytes }
}
