//! Walks the parts of a step, so that callers need not each know the shape of the tree.

use super::*;

/// A node of a step's tree.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Action(&'a Action),
    Check(&'a Check),
    Value(&'a Value),
    Set(&'a Set),
}

impl Step {
    /// Every action, check, value and set in the step, outermost first.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let roots = match self {
            Self::Act(action) => vec![Part::Action(action)],
            Self::Let { value, .. } => vec![Part::Value(value)],
            Self::Expect { check, .. } | Self::Wait { check, .. } | Self::Require(check) => vec![Part::Check(check)],
            Self::Judge { subject, .. } => vec![Part::Set(subject)],
            Self::Verify { subject, .. } => subject.iter().map(Part::Value).collect(),
            Self::If { check, action } => vec![Part::Check(check), Part::Action(action)],
            Self::Fixture(call) => call.values().map(Part::Value).collect(),
            Self::Mark(_) | Self::Note(_) | Self::ActAs(_) => vec![],
        };
        roots.into_iter().flat_map(Part::all).collect()
    }

    pub fn uses_clipboard(&self) -> bool {
        let uses = |part: &Part| {
            matches!(part, Part::Value(Value::Clipboard) | Part::Action(Action::SetClipboard(_) | Action::Paste(_)))
        };
        self.parts().iter().any(uses)
    }

    /// The values that are typed, or given to a fixture. Only these may be secrets.
    pub fn entered(&self) -> Vec<&Value> {
        match self {
            Self::Fixture(call) => call.values().collect(),
            Self::Act(action) | Self::If { action, .. } => match action {
                Action::Fill { value, .. } | Action::Type { value, .. } => vec![value],
                Action::SignIn { user, password } => vec![user, password],
                Action::Answer { text, .. } => text.iter().collect(),
                _ => vec![],
            },
            _ => vec![],
        }
    }
}

impl FixtureCall {
    /// The arguments other than attachments.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.arguments.iter().filter_map(|(_, given)| if let Given::Value(value) = given { Some(value) } else { None })
    }
}

impl<'a> Part<'a> {
    /// This part and everything inside it, outermost first.
    pub fn all(self) -> Vec<Self> {
        std::iter::once(self).chain(self.children().into_iter().flat_map(Self::all)).collect()
    }

    /// The parts directly inside this one.
    pub fn children(self) -> Vec<Self> {
        match self {
            Self::Action(action) => Self::of_action(action),
            Self::Check(check) => match check {
                Check::Compare(subject, _, expected) => vec![Self::Value(subject), Self::Value(expected)],
                Check::Shows(set, value, _) => vec![Self::Set(set), Self::Value(value)],
                Check::Sorted(list, _) => vec![Self::Value(list)],
                Check::Visible(set) | Check::Absent(set) | Check::Is(set, _) | Check::Appears(set) => {
                    vec![Self::Set(set)]
                }
                Check::Quantified(_, set, check) => vec![Self::Set(set), Self::Check(check)],
                Check::Not(check) => vec![Self::Check(check)],
                Check::And(left, right) | Check::Or(left, right) => vec![Self::Check(left), Self::Check(right)],
            },
            Self::Value(value) => Self::of_value(value),
            Self::Set(set) => match set {
                Set::Kind(..) | Set::It => vec![],
                Set::Filtered(set, filter) => match &**filter {
                    Filter::Containing(value) | Filter::NotContaining(value) | Filter::Saying(value) => {
                        vec![Self::Set(set), Self::Value(value)]
                    }
                    Filter::Where(check) => vec![Self::Set(set), Self::Check(check)],
                },
                Set::Related(set, _, anchor) => vec![Self::Set(set), Self::Set(anchor)],
                Set::Nth(_, set) => vec![Self::Set(set)],
            },
        }
    }

    fn of_action(action: &'a Action) -> Vec<Self> {
        match action {
            Action::Gesture(_, set) => vec![Self::Set(set)],
            Action::Fill { field, value } | Action::Choose { value, field } | Action::Upload { file: value, field } => {
                vec![Self::Set(field), Self::Value(value)]
            }
            Action::Type { value, field: set } | Action::Search { query: value, scope: set } => {
                set.iter().map(Self::Set).chain([Self::Value(value)]).collect()
            }
            Action::Replace { old, new, field } => vec![Self::Value(old), Self::Value(new), Self::Set(field)],
            Action::Drag { source, destination } => vec![Self::Set(source), Self::Set(destination)],
            Action::Answer { text, .. } => text.iter().map(Self::Value).collect(),
            Action::Go(value) | Action::Sort(value) | Action::SetClipboard(value) => vec![Self::Value(value)],
            Action::SignIn { user, password } => vec![Self::Value(user), Self::Value(password)],
            Action::Submit(set) | Action::Paste(set) | Action::Do { subject: set, .. } => {
                set.iter().map(Self::Set).collect()
            }
            Action::Press(_)
            | Action::Scroll { .. }
            | Action::Pause(_)
            | Action::Back
            | Action::Forward
            | Action::Reload
            | Action::SwitchTab(_)
            | Action::CloseTab
            | Action::SignInAs(_)
            | Action::SignOut => vec![],
        }
    }

    fn of_value(value: &'a Value) -> Vec<Self> {
        match value {
            Value::Text(_)
            | Value::Number(_)
            | Value::Noted(_)
            | Value::Password(_)
            | Value::Unique(_)
            | Value::Clipboard
            | Value::Today => vec![],
            Value::OneTimeCode(key) => key.iter().map(|key| Self::Value(key)).collect(),
            Value::List(items) | Value::Joined(items) => items.iter().map(Self::Value).collect(),
            Value::Content(set)
            | Value::NameOf(set)
            | Value::AddressOf(set)
            | Value::Labelled(_, set)
            | Value::Described(_, set)
            | Value::Count(set) => vec![Self::Set(set)],
            Value::Amount { source: inner, .. }
            | Value::Sum(inner)
            | Value::Reverse(inner)
            | Value::Absolute(inner)
            | Value::Before(inner)
            | Value::At(inner, _) => vec![Self::Value(inner)],
            Value::Each(value, set) => vec![Self::Value(value), Self::Set(set)],
            Value::Arithmetic(left, _, right) => vec![Self::Value(left), Self::Value(right)],
        }
    }
}
