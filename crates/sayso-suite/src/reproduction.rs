//! The shell command that runs one scenario again as it was just run.

use sayso_core::outcome::ScenarioOutcome;
use url::Url;

#[derive(Clone, Debug, Default)]
pub struct Reproduction {
    /// Each as one word, such as `--env=staging`.
    flags: Vec<String>,
}

impl Reproduction {
    pub fn flag(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.flags.extend(value.map(|value| format!("--{name}={}", value.to_string())));
        self
    }

    /// A password in the address is left for the reader to fill in.
    pub fn url(self, url: Option<&Url>) -> Self {
        let mut url = url.cloned();
        if let Some(url) = url.as_mut().filter(|url| url.password().is_some()) {
            let _ = url.set_password(Some("PASSWORD"));
        }
        self.flag("url", url)
    }

    pub fn origins(self, origins: &[Url]) -> Self {
        origins.iter().fold(self, |so_far, url| so_far.flag("allow-origin", Some(url.origin().ascii_serialization())))
    }

    /// `hide` takes the secrets out of a word. That comes before the quoting, which would change their spelling.
    pub fn command(&self, outcome: &ScenarioOutcome, seed: u64, hide: impl Fn(&str) -> String) -> String {
        // The path must not be taken for a flag.
        let folder = if outcome.file.starts_with('-') { "./" } else { "" };
        let place = format!("{folder}{}:{}", outcome.file, outcome.line);
        // A seed that nothing used would do harm later: a "unique" name is taken the second time.
        let mut remarks = outcome.sentences.iter().flat_map(|sentence| &sentence.steps).flat_map(|step| &step.remarks);
        let seed = remarks.any(|remark| remark.contains(&format!("--seed {seed}"))).then(|| format!("--seed={seed}"));
        let words = [place, "--frozen".into()].into_iter().chain(self.flags.iter().cloned()).chain(seed);
        words.fold("sayso run".to_owned(), |command, word| command + " " + &quoted(&hide(&word)))
    }
}

fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:=".contains(letter);
    if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('=') {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_a_quoted_word_back_as_it_was() {
        for word in
            ["specs/a.md", "", "Ida's list.md", "$(echo 1) `echo 2`; *", "a\\'\n\"b", "--url=http://a.test/?b&c"]
        {
            let script = format!("printf %s. {}", quoted(word));
            let printed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
            assert_eq!(String::from_utf8(printed).unwrap(), format!("{word}."));
        }
    }
}
