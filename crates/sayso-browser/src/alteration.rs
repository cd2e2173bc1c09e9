//! Makes what a page shows wrong on purpose, for an audit. `page/alter.js` carries an [`Alteration`] out.

use sayso_core::driver::Breakdown;
use sayso_core::snapshot::Handle;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::{Session, result_of};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Alteration {
    Hide(Handle),
    /// Gives a run of text or a field other words. A drop-down gets its next option.
    Reword(Handle, String),
    /// Puts a copy after an element.
    Copy(Handle, Option<Renaming>),
    Swap(Handle, Handle),
    /// Adds a last child to an element.
    Insert(Handle, NewElement),
    /// Negates a property, such as `checked`.
    Flip(Handle, &'static str),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Renaming {
    /// The runs of text that make up the old name.
    pub pieces: Vec<String>,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewElement {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
}

impl Alteration {
    pub fn target(&self) -> Handle {
        let (Self::Hide(target)
        | Self::Reword(target, _)
        | Self::Copy(target, _)
        | Self::Swap(target, _)
        | Self::Insert(target, _)
        | Self::Flip(target, _)) = self;
        *target
    }
}

impl Session {
    /// Says whether all were made. They must be in one document. Those that were made stay, in either case.
    pub async fn alter(&self, alterations: &[Alteration]) -> Result<bool, Breakdown> {
        let is_in_one = alterations.windows(2).all(|two| two[0].target().document == two[1].target().document);
        Ok(is_in_one && self.tamper(alterations, "alterPage", json!(alterations)).await?)
    }

    pub async fn undo(&self, alterations: &[Alteration]) -> Result<(), Breakdown> {
        self.tamper(alterations, "restorePage", Value::Null).await.map(drop)
    }

    /// Whether the app has left them in place.
    pub async fn still_shows(&self, alterations: &[Alteration]) -> Result<bool, Breakdown> {
        self.tamper(alterations, "isPageAltered", Value::Null).await
    }

    async fn tamper(&self, alterations: &[Alteration], function: &str, argument: Value) -> Result<bool, Breakdown> {
        let Some(document) = alterations.first().and_then(|first| self.document(first.target().document)) else {
            return Ok(false);
        };
        let script = include_str!("../page/alter.js");
        let expression = format!("(() => {{ 'use strict'; {script}\nreturn {function}({argument}); }})()");
        let params = json!({ "expression": expression, "uniqueContextId": document.script_context });
        match self.answer(self.link.connection.call(&document.session, "Runtime.evaluate", params)).await? {
            Some(answer) => Ok(result_of(function, answer)?["value"] == true),
            None => Ok(false),
        }
    }
}
