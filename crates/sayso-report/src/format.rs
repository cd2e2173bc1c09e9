//! The kinds of report that can be saved, as `--reporter` names them.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Format {
    Junit,
    /// JUnit with properties in each test case, which test managers read and the schemas do not allow.
    JunitProperties,
    Ctrf,
    Cucumber,
    Github,
    Html,
    Json,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Junit, Self::JunitProperties, Self::Ctrf, Self::Cucumber, Self::Github, Self::Html, Self::Json];

    pub fn name(self) -> &'static str {
        match self {
            Self::Junit => "junit",
            Self::JunitProperties => "junit-properties",
            Self::Ctrf => "ctrf",
            Self::Cucumber => "cucumber",
            Self::Github => "github",
            Self::Html => "html",
            Self::Json => "json",
        }
    }

    /// The name of its file in a run's folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Junit => "junit.xml",
            Self::JunitProperties => "junit-properties.xml",
            Self::Ctrf => "ctrf.json",
            Self::Cucumber => "cucumber.json",
            Self::Github => "summary.md",
            Self::Html => "index.html",
            Self::Json => "run.json",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let distance = |format: &Self| strsim::osa_distance(&name, format.name());
        let is_meant = |format: &Self| distance(format) <= 2 || name.contains(format.name());
        let help = match Self::ALL.into_iter().filter(is_meant).min_by_key(distance) {
            Some(format) if format.name() == name => return Ok(format),
            Some(format) => format!("did you mean `{format}`?"),
            None => format!("the reporters are {}", Self::ALL.map(Self::name).join(", ")),
        };
        Err(format!("unknown reporter `{}`; {help}", crate::clean::line(text)))
    }
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_back_and_a_slip_gets_a_suggestion() {
        for format in Format::ALL {
            assert_eq!(format.to_string().to_uppercase().parse(), Ok(format));
        }
        let error = |name: &str| name.parse::<Format>().unwrap_err();
        assert_eq!(error("crtf"), "unknown reporter `crtf`; did you mean `ctrf`?");
        assert!(error("github-actions").ends_with("`github`?"));
        assert!(error("allure").ends_with("are junit, junit-properties, ctrf, cucumber, github, html, json"));
        assert!(serde_json::from_str::<Format>("\"junt\"").unwrap_err().to_string().contains("`junit`?"));
    }
}
