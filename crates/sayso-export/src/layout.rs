//! Writes code as Prettier would with its default settings.

use crate::js::{Js, Statement, is_unprintable};

pub const WIDTH: usize = 80;

fn width(text: &str) -> usize {
    text.chars().count()
}

/// The column at which `text` ends, if it starts at `column`.
fn end_of(text: &str, column: usize) -> usize {
    text.rsplit_once('\n').map_or(column + width(text), |(_, last)| width(last))
}

pub fn quoted(text: &str) -> String {
    let mark = if text.matches('"').count() > text.matches('\'').count() { '\'' } else { '"' };
    let escape = |letter: char| match letter {
        '\n' => "\\n".to_owned(),
        _ if letter == mark || letter == '\\' => format!("\\{letter}"),
        _ if is_unprintable(letter) => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("{mark}{}{mark}", text.chars().map(escape).collect::<String>())
}

fn precedence(operator: &str) -> u8 {
    match operator {
        "||" => 1,
        "&&" => 2,
        "+" | "-" => 4,
        "*" | "/" => 5,
        _ => 3,
    }
}

fn needs_brackets(operand: &Js, operator: &str, is_right: bool) -> bool {
    match operand {
        Js::Binary(_, inner, _) if precedence(inner) == precedence(operator) => {
            is_right || precedence(inner) == 5 && *inner != operator
        }
        Js::Binary(_, inner, _) => precedence(inner) < precedence(operator) || operator == "||" && *inner == "&&",
        Js::Prefix(prefix, _) => *prefix == "await ",
        _ => false,
    }
}

/// Whether it needs brackets before a dot, or after a prefix.
fn is_loose(js: &Js) -> bool {
    matches!(js, Js::Binary(..) | Js::Prefix(..))
}

/// A function's head, and its body. One that only passes on a promise need not be `async`.
fn arrow_parts<'a>(parameter: &str, body: &'a Js) -> (String, &'a Js) {
    match body {
        Js::Prefix("await ", inner) if !inner.waits() => (format!("({parameter}) =>"), inner),
        _ => (format!("{}({parameter}) =>", if body.waits() { "async " } else { "" }), body),
    }
}

pub fn flat(js: &Js) -> String {
    let list = |items: &[Js]| items.iter().map(flat).collect::<Vec<_>>().join(", ");
    let within = |js: &Js, is_bracketed: bool| if is_bracketed { format!("({})", flat(js)) } else { flat(js) };
    match js {
        Js::Word(word) => word.clone(),
        Js::Text(text) => quoted(text),
        Js::Pattern(source) => format!("/{source}/"),
        Js::Call(callee, arguments) => format!("{}({})", flat(callee), list(arguments)),
        Js::Member(object, name) => format!("{}.{name}", within(object, is_loose(object))),
        Js::Prefix(prefix, inner) => format!("{prefix}{}", within(inner, is_loose(inner))),
        Js::Array(items) => format!("[{}]", list(items)),
        Js::Object(fields) => {
            let fields: Vec<String> = fields.iter().map(|(name, value)| format!("{name}: {}", flat(value))).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        Js::Arrow(parameter, body) => {
            let (head, body) = arrow_parts(parameter, body);
            format!("{head} {}", flat(body))
        }
        Js::Binary(left, operator, right) => format!(
            "{} {operator} {}",
            within(left, needs_brackets(left, operator, false)),
            within(right, needs_brackets(right, operator, true))
        ),
    }
}

/// Where an expression is put: its line's indent, its column, and how much must follow it on its last line.
#[derive(Clone, Copy)]
struct Room {
    indent: usize,
    column: usize,
    trail: usize,
}

impl Room {
    fn holds(self, text: &str) -> bool {
        self.column + width(text) + self.trail <= WIDTH
    }

    fn after(self, text: &str) -> Self {
        Self { column: end_of(text, self.column), ..self }
    }

    /// A line of its own, one level deeper.
    fn below(self, trail: usize) -> Self {
        Self { indent: self.indent + 2, column: self.indent + 2, trail }
    }

    fn line(self) -> String {
        format!("\n{}", " ".repeat(self.indent))
    }
}

fn laid(js: &Js, room: Room) -> String {
    let line = flat(js);
    if room.holds(&line) && !matches!(js, Js::Call(..) | Js::Prefix(..)) {
        return line;
    }
    match js {
        Js::Prefix(prefix, inner) => format!("{prefix}{}", bracketed(inner, is_loose(inner), room.after(prefix))),
        Js::Call(..) | Js::Member(..) => chain(js, room),
        Js::Array(items) => format!("[{}]", one_by_one(items.iter().map(|item| (String::new(), item)), room)),
        Js::Object(fields) => {
            format!("{{{}}}", one_by_one(fields.iter().map(|(name, value)| (format!("{name}: "), value)), room))
        }
        Js::Arrow(parameter, body) => {
            let (head, body) = arrow_parts(parameter, body);
            let below = room.below(room.trail);
            // The operands of a body stay in line with one another.
            let indent = if matches!(body, Js::Binary(..)) { room.indent } else { below.indent };
            format!("{head}{}{}", below.line(), laid(body, Room { indent, ..below }))
        }
        Js::Binary(left, operator, right) => {
            let first =
                bracketed(left, needs_brackets(left, operator, false), Room { trail: operator.len() + 1, ..room });
            let next = room.below(room.trail);
            format!(
                "{first} {operator}{}{}",
                next.line(),
                bracketed(right, needs_brackets(right, operator, true), next)
            )
        }
        Js::Word(_) | Js::Text(_) | Js::Pattern(_) => line,
    }
}

fn bracketed(js: &Js, is_bracketed: bool, room: Room) -> String {
    match is_bracketed {
        true => format!("({})", laid(js, Room { trail: room.trail + 1, ..room.after("(") })),
        false => laid(js, room),
    }
}

fn one_by_one<'a>(items: impl Iterator<Item = (String, &'a Js)>, room: Room) -> String {
    let inner = room.below(1);
    let lines = items.map(|(lead, item)| format!("{}{lead}{},", inner.line(), laid(item, inner.after(&lead))));
    lines.collect::<String>() + &room.line()
}

fn arguments(all: &[Js], room: Room) -> String {
    let list = |items: &[Js]| items.iter().map(flat).collect::<Vec<_>>().join(", ");
    let line = format!("({})", list(all));
    let Some((last, others)) = all.split_last().filter(|_| !room.holds(&line)) else { return line };
    let lead = format!("({}{}", list(others), if others.is_empty() { "" } else { ", " });
    let (hugging, opening) = (room.after(&lead), |text: &str| room.column + width(&lead) + width(text) <= WIDTH);
    let is_like_its_neighbour =
        others.last().is_some_and(|one| std::mem::discriminant(one) == std::mem::discriminant(last));
    match last {
        Js::Object(_) | Js::Array(_) if opening("{") && !is_like_its_neighbour => {
            format!("{lead}{})", laid(last, Room { trail: WIDTH, ..hugging }))
        }
        Js::Arrow(parameter, body)
            if let (head, body) = arrow_parts(parameter, body)
                && opening(&head)
                && matches!(body, Js::Call(..)) =>
        {
            format!("{lead}{head}{}{},{})", room.below(1).line(), laid(body, room.below(1)), room.line())
        }
        _ => format!("({})", one_by_one(all.iter().map(|item| (String::new(), item)), room)),
    }
}

/// Each call of a chain, with the names that lead to it. A name that is not called has no arguments.
type Link<'a> = (String, Option<&'a [Js]>);

fn links(js: &Js) -> (&Js, Vec<Link<'_>>) {
    let (inner, name, given) = match js {
        Js::Call(callee, given) => (callee, String::new(), Some(&given[..])),
        Js::Member(object, name) => (object, format!(".{name}"), None),
        _ => return (js, Vec::new()),
    };
    let (head, mut links) = links(inner);
    match links.last_mut() {
        Some((names, uncalled @ None)) => (*names, *uncalled) = (format!("{names}{name}"), given),
        _ => links.push((name, given)),
    }
    (head, links)
}

fn is_member_chain(js: &Js) -> bool {
    links(js).1.iter().filter(|(name, _)| !name.is_empty()).count() > 1
}

fn is_simple(js: &Js) -> bool {
    let is_complex = |part: &Js| match part {
        Js::Pattern(source) => source.len() > 5,
        _ => matches!(part, Js::Arrow(..) | Js::Binary(..) | Js::Prefix("await ", _)),
    };
    !js.all().into_iter().any(is_complex)
}

fn chain(js: &Js, room: Room) -> String {
    let ((head, links), line) = (links(js), flat(js));
    let calls = || links.iter().filter_map(|(_, given)| *given);
    let is_intricate = calls().count() > 2 && !calls().flatten().all(is_simple);
    let is_split = is_member_chain(js) && (is_intricate || !room.holds(&line));
    if room.holds(&line) && !is_split {
        return line;
    }
    let mut text = match head {
        Js::Prefix(..) if !(Room { trail: 2, ..room }).holds(&flat(head)) => {
            format!("({}{}{})", room.below(0).line(), laid(head, room.below(0)), room.line())
        }
        _ => bracketed(head, is_loose(head), Room { trail: 0, ..room }),
    };
    for (at, (name, given)) in links.iter().enumerate() {
        let own = if is_split && !name.is_empty() { room.below(0) } else { room };
        text += &if is_split && !name.is_empty() { own.line() + name } else { name.clone() };
        // What follows must fit up to the next place at which a line may break.
        let trail = match links.get(at + 1) {
            None => room.trail,
            Some(_) if is_split => 0,
            Some((next, Some([]))) => next.len() + 2 + room.trail,
            Some((next, _)) => next.len() + 1,
        };
        text.extend(given.map(|given| arguments(given, Room { column: end_of(&text, room.column), trail, ..own })));
    }
    text
}

pub fn statements(all: &[Statement], indent: usize) -> String {
    all.iter().map(|one| statement(one, indent)).collect()
}

fn statement(one: &Statement, indent: usize) -> String {
    let (pad, room) = (" ".repeat(indent), Room { indent, column: indent, trail: 1 });
    let block = |lead: &str, js: &Js, body: &[Statement]| {
        let head = laid(js, Room { trail: 3, ..room.after(lead) });
        format!("{pad}{lead}{head}) {{\n{}{pad}}}\n", statements(body, indent + 2))
    };
    match one {
        Statement::Do(js) => format!("{pad}{};\n", laid(js, room)),
        Statement::Assign(name, js @ Js::Binary(..)) if !room.after(name).after(" = ").holds(&flat(js)) => {
            let below = room.below(1);
            format!("{pad}{name} ={}{};\n", below.line(), laid(js, Room { indent, ..below }))
        }
        Statement::Assign(name, js) => format!("{pad}{name} = {};\n", laid(js, room.after(name).after(" = "))),
        Statement::For(name, js, body) => block(&format!("for (const {name} of "), js, body),
        Statement::If(js, body) => block("if (", js, body),
        Statement::Retry(body, time) => format!(
            "{pad}await expect(async () => {{\n{}{pad}}}).toPass({{ timeout: {time} }});\n",
            statements(body, indent + 2)
        ),
        Statement::Throw(message) => {
            format!("{pad}throw new Error{};\n", arguments(&[Js::Text(message.clone())], room.after("throw new Error")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::js::{escaped, word};

    #[test]
    fn text_cannot_leave_its_quotes_or_its_pattern() {
        assert_eq!(quoted("a\"); drop('b'\\\n\u{2028}"), r#""a\"); drop('b'\\\n\u2028""#);
        assert_eq!(quoted(r#"say "hi""#), r#"'say "hi"'"#);
        assert_eq!(escaped("a/.*\n"), r"a\/\.\*\u000a");
    }

    #[test]
    fn brackets_keep_the_order_of_arithmetic() {
        let difference = word("b").binary("-", word("c"));
        assert_eq!(flat(&word("a").binary("-", difference.clone())), "a - (b - c)");
        assert_eq!(flat(&difference.binary("*", word("a").awaited())), "(b - c) * (await a)");
    }
}
