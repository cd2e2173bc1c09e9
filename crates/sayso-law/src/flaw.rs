//! What no page should do: throw, fail, show a raw value, ignore a click or mislead.

use sayso_core::outcome::Incident;
use sayso_core::step::{Kind, quote};
use sayso_core::words::{is_function_word, stem};
use sayso_oracle::inventory::{Control, Inventory, Line};

use crate::{Case, PHRASES, Ruling, broken, holds, path_of, undecided, words};

/// A longer line is prose, which may speak of anything.
const LONGEST_RAW_LINE: usize = 8;

fn is_raw(line: &Line) -> bool {
    let text = &line.text;
    let stands_alone = |raw: &str| {
        text.match_indices(raw).any(|(at, _)| {
            // A unit may follow, as in "NaNh".
            let after = text[at + raw.len()..].chars().take_while(|letter| letter.is_alphabetic()).count();
            !text[..at].ends_with(|letter: char| letter.is_alphabetic() || "\"'`“‘".contains(letter)) && after <= 2
        })
    };
    !line.is_verbatim
        && ["undefined", "NaN", "[object Object]", "Invalid Date"].into_iter().any(stands_alone)
        && words(text).len() <= LONGEST_RAW_LINE
        && !PHRASES.has("technical", text)
}

/// The stems of the words of a name that tell something.
fn telling(name: &str) -> Vec<String> {
    let is_telling = |word: &&String| !is_function_word(word) && word.contains(char::is_alphabetic);
    words(name).iter().filter(is_telling).map(|word| stem(word)).collect()
}

impl Case<'_> {
    pub(crate) fn all_answered(&self) -> Result<(), String> {
        let unanswered = self.incidents.iter().find(|incident| matches!(incident, Incident::NoAnswer { .. }));
        unanswered.map_or(Ok(()), |incident| undecided(incident.to_string()))
    }

    pub(crate) fn no_exception(&self) -> Ruling {
        match self.incidents.iter().find(|incident| matches!(incident, Incident::Exception { .. })) {
            Some(exception) => self.all_answered().and_then(|()| broken(exception.to_string())),
            None => holds("there was none"),
        }
    }

    /// A gateway's errors say that the app is away, and not that it is wrong.
    pub(crate) fn no_server_error(&self) -> Ruling {
        let mut errors = self.incidents.iter().filter_map(|incident| match incident {
            Incident::ServerError { url, status, .. } if (self.is_own)(url) => Some((incident.to_string(), *status)),
            _ => None,
        });
        match errors.next() {
            Some((error, 502..=504)) => undecided(error),
            Some((error, _)) => broken(error),
            None => holds("there was none"),
        }
    }

    /// Some hosts serve a whole single-page app with status 404, and some apps say "not found" with status 200.
    pub(crate) fn no_broken_link(&self) -> Ruling {
        let Inventory { url, heading, title, status, lines, overlay, .. } = self.now;
        let content = || lines.iter().filter(|line| !line.is_furniture && !line.is_passing);
        let says_so = |text: &str| PHRASES.has("not found", text) && words(text).len() <= 5;
        let is_bare = content().count() <= 6 && overlay.is_none();
        let is_missing = match status {
            Some(404 | 410) => lines.len() <= 3 || says_so(title) || content().any(|line| says_so(&line.text)),
            _ => is_bare && says_so(heading),
        };
        match status {
            Some(status @ (404 | 410)) if is_missing => broken(format!("HTTP {status} from {url}")),
            _ if is_missing => broken(format!("{url} says {}", quote(heading))),
            _ if self.now.is_unfinished => undecided("the page is blank, or still loading"),
            _ => holds(url),
        }
    }

    /// Another site's picture may only be out of this machine's reach.
    pub(crate) fn no_broken_image(&self) -> Ruling {
        let is_own = |address: &&String| (self.is_own)(address) && **address != self.now.url;
        match self.now.broken_images.iter().find(is_own) {
            Some(address) => broken(format!("{address} could not be loaded")),
            None => holds("none is broken"),
        }
    }

    pub(crate) fn no_raw_value(&self) -> Ruling {
        match self.now.lines.iter().find(|line| is_raw(line)) {
            Some(line) => broken(format!("the page says {}", quote(&line.text))),
            None => holds("there is none"),
        }
    }

    /// A link to `#` scrolls to the top by itself, which is not the app's doing.
    pub(crate) fn effect(&self) -> Ruling {
        let before = self.before()?;
        let has_scrolled = self.now.scrolling != before.scrolling && !self.now.url.ends_with('#');
        if has_scrolled || self.glimpses.iter().chain([&self.now]).any(|page| page.looks != before.looks) {
            return holds("the page changed");
        }
        self.all_answered().and_then(|()| broken("nothing changed on the page"))
    }

    /// Two entries of one menu lead to the same page, which goes by the name of the other.
    pub(crate) fn destination(&self) -> Ruling {
        let (before, now) = (self.before()?, self.now);
        let name_of = |link: &Control| telling(&link.name);
        let content = now.lines.iter().filter(|line| !line.is_furniture).map(|line| line.text.as_str());
        let (wanted, named) =
            (telling(self.subject), telling(&format!("{} {} {}", now.heading, now.title, path_of(&now.url))));
        if wanted.iter().any(|word| named.contains(word)) {
            return holds(format!("the page is headed {}", quote(&now.heading)));
        }
        let in_menu = |link: &&Control| {
            link.address.is_some() && matches!(link.region, Kind::Header | Kind::Navigation | Kind::Sidebar)
        };
        let links = || before.controls.iter().filter(in_menu);
        let is_twin = |own: &Control, other: &Control| {
            (&other.address, other.group, &other.class) == (&own.address, own.group, &own.class)
                && !name_of(other).is_empty()
                && name_of(other).iter().all(|word| telling(&now.heading).contains(word))
        };
        let own = links().find(|link| name_of(link) == wanted && !PHRASES.starts("invitation", &link.name));
        let twin = own.filter(|_| !wanted.is_empty()).and_then(|own| links().find(|other| is_twin(own, other)));
        let is_mentioned = content.flat_map(telling).any(|word| wanted.contains(&word));
        match twin.filter(|_| !is_mentioned && path_of(&now.url) != "/") {
            Some(twin) => broken(format!("it leads where {} does, to {}", quote(&twin.name), quote(&now.heading))),
            None => undecided(format!("the page is headed {}, which may mean the same", quote(&now.heading))),
        }
    }
}
