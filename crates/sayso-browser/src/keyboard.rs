//! Keyboard input, key by key, as masks and autocompletes expect it. The layout is the US one.

use sayso_core::driver::{Breakdown, Delivery, Selection};
use sayso_core::secret::Secret;
use sayso_core::snapshot::Handle;
use sayso_core::step::Keys;
use serde_json::{Value, json};

use crate::cdp::text;
use crate::pointer::Press;
use crate::session::Session;

/// Inputs whose picker the browser draws outside the page.
const PICKERS: &[&str] = &["date", "time", "datetime-local", "month", "week", "color", "range"];
const MODIFIERS: &[(&str, u32)] = &[("Alt", 1), ("Control", 2), ("Meta", 4), ("Shift", 8)];
const NAMED: &[(&str, u32)] = &[
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("Space", 32),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
];
/// Each key's two characters, its name and its code.
const SIGNS: &[(&str, &str, u32)] = &[
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

/// The physical key and legacy key code for a character, and whether it takes Shift.
fn place_of(letter: char) -> (String, u32, bool) {
    let upper = letter.to_ascii_uppercase();
    if letter.is_ascii_alphabetic() {
        (format!("Key{upper}"), upper.into(), letter == upper)
    } else if let Some(digit) = "0123456789)!@#$%^&*(".find(letter) {
        (format!("Digit{}", digit % 10), 48 + digit as u32 % 10, digit >= 10)
    } else if let Some((pair, name, code)) = SIGNS.iter().find(|(pair, ..)| pair.contains(letter)) {
        ((*name).into(), *code, pair.ends_with(letter))
    } else {
        (String::new(), 0, false)
    }
}

fn key_down(key: &str, modifiers: &[&str]) -> Value {
    let mut held: u32 = MODIFIERS.iter().filter(|(name, _)| modifiers.contains(name)).map(|(_, bit)| bit).sum();
    let function = key.strip_prefix('F').and_then(|number| number.parse::<u32>().ok()).map(|number| 111 + number);
    let named = NAMED.iter().find(|(name, _)| *name == key).map(|(_, code)| *code).or(function);
    let (physical, code, typed) = match (named, key) {
        (Some(code), "Enter") => (key.to_owned(), code, "\r"),
        (Some(code), "Space") => (key.to_owned(), code, " "),
        (Some(code), _) => (key.to_owned(), code, ""),
        (None, _) => {
            let (physical, code, shifted) = place_of(key.chars().next().unwrap_or(' '));
            held |= if shifted && modifiers.is_empty() { 8 } else { 0 };
            (physical, code, key)
        }
    };
    let typed = if held & 7 == 0 { typed } else { "" };
    // On macOS a shortcut edits nothing unless its command is named.
    let commands: &[&str] = match (held & 6 != 0, physical.as_str()) {
        (true, "KeyA") => &["selectAll"],
        (true, "KeyC") if held & 9 == 0 => &["copy"],
        (true, "KeyV") if held & 9 == 0 => &["paste"],
        (true, "KeyX") if held & 9 == 0 => &["cut"],
        (true, "End") => &["moveToEndOfDocument"],
        _ => &[],
    };
    json!({
        "type": if typed.is_empty() { "rawKeyDown" } else { "keyDown" },
        "key": if key == "Space" { " " } else { key },
        "code": physical, "windowsVirtualKeyCode": code, "modifiers": held, "text": typed, "commands": commands,
    })
}

impl Session {
    async fn stroke(&self, key: &str, modifiers: &[&str]) -> Result<(), Breakdown> {
        let down = key_down(key, modifiers);
        let mut up = down.clone();
        (up["type"], up["text"], up["commands"]) = (json!("keyUp"), json!(""), json!([]));
        for call in [self.command("Input.dispatchKeyEvent", down)?, self.command("Input.dispatchKeyEvent", up)?] {
            self.answer(call).await?;
        }
        Ok(())
    }

    pub(crate) async fn press(&self, keys: &Keys) -> Result<Delivery, Breakdown> {
        self.stroke(&keys.key, &keys.modifiers).await?;
        Ok(Delivery::Done)
    }

    pub(crate) async fn type_text(&self, text: &str) -> Result<Delivery, Breakdown> {
        for letter in text.chars() {
            if self.tab(|tab| tab.dialog.is_some())? {
                return Ok(Delivery::Impossible("a dialog opened during the typing".into()));
            }
            match letter {
                '\r' => {}
                '\n' => self.stroke("Enter", &[]).await?,
                ' ' => self.stroke("Space", &[]).await?,
                _ if letter.is_control() || letter.len_utf16() > 1 => {
                    self.answer(self.command("Input.insertText", json!({ "text": letter }))?).await?;
                }
                _ => self.stroke(&letter.to_string(), &[]).await?,
            }
        }
        Ok(Delivery::Done)
    }

    pub(crate) async fn write(&self, field: Handle, over: &Selection, value: &Secret) -> Result<Delivery, Breakdown> {
        let node = self.latest.nodes.iter().find(|node| node.handle == field);
        let has_picker = node.is_some_and(|node| node.tag == "input" && PICKERS.contains(&node.attribute("type")));
        let reached = if has_picker { self.hover(field).await? } else { self.click(field, Press::Single).await? };
        if reached != Delivery::Done {
            return Ok(reached);
        }
        let words = if let Selection::Words(words) = over { Some(words) } else { None };
        let arguments = json!([field.node, words, has_picker.then(|| value.expose())]);
        let ready = self.agent(field.document, "prepareField", arguments).await?;
        let Some(empty) = ready["empty"].as_bool() else {
            return Ok(match text(&ready["impossible"]) {
                "" if has_picker => Delivery::Done,
                "" => Delivery::Impossible("the page changed when the field was clicked".into()),
                reason => Delivery::Impossible(reason.into()),
            });
        };
        let shortcut = if cfg!(target_os = "macos") { "Meta" } else { "Control" };
        match over {
            Selection::All if !empty => self.stroke("a", &[shortcut]).await?,
            Selection::End if !empty => self.stroke("End", &[shortcut]).await?,
            _ => {}
        }
        // Typing over the selection spares the page an empty field, which some would at once refill.
        if value.expose().is_empty() && !empty && !matches!(over, Selection::End) {
            self.stroke("Backspace", &[]).await?;
        }
        let line_break = if ready["multiline"] == true { "\n" } else { " " };
        let text = value.expose().replace('\n', line_break);
        // Where no script hears the keys, the field ends up the same if the text arrives in one piece.
        if ready["unheard"] == true
            && !text.is_empty()
            && !text.contains(|letter: char| letter.is_control() && letter != '\n')
        {
            self.answer(self.command("Input.insertText", json!({ "text": text }))?).await?;
            return Ok(Delivery::Done);
        }
        self.type_text(&text).await
    }
}
