//! What is kept of a scenario for people to look at: pictures, requests and console errors. None of it decides a verdict.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::snapshot::Rect;

/// One picture of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// A JPEG in the run's folder, named by its content, such as `images/9f86d081884c7d65.jpg`.
    pub image: String,
    /// Milliseconds since the scenario started.
    pub at_ms: u64,
    pub url: String,
    /// The size of the viewport in CSS pixels, which the boxes are measured in too.
    pub width: u32,
    pub height: u32,
    /// The target of the action that follows, or the subjects of a check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Rect>,
}

/// A request for a page or for data. Headers and bodies are never kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: String,
    /// Absent if there was no answer, or none yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleError {
    pub message: String,
}

/// Sixteen hexadecimal digits that stand for some content, such as a picture's in its file name.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
