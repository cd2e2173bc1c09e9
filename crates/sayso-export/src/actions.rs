//! Turns an action into the inputs that carried it out, so a recipe is written out as what it did.

use sayso_core::driver::{Input, Selection};
use sayso_core::snapshot::{Handle, flag};
use sayso_core::step::{Action, Gesture, Kind, Name, Part, Set, State, Step, Value};
use sayso_core::words::tokens;
use sayso_oracle::{Thing, View};
use sayso_runner::Deed;

use crate::aria;
use crate::js::{Js, Statement, call, page, text, word};
use crate::locator::{Hop, Locator, Phrase, Words};
use crate::scene::{Book, Bound, Scene};
use crate::search::Fit;
use crate::secrets::Secrets;
use crate::sets::Need;

pub struct Actor<'a> {
    pub book: &'a Book<'a>,
    pub secrets: &'a Secrets<'a>,
    pub step: &'a Step,
    /// The index of the step's footprint.
    pub at: usize,
    /// The way from the test's folder to the spec's.
    pub spec_folder: &'a str,
}

pub fn settle() -> Statement {
    call("settled", [page()]).done()
}

impl<'a> Actor<'a> {
    pub fn statements(&self) -> Bound<Vec<Statement>> {
        let footprint = &self.book.trail[self.at];
        let deeds = &footprint.deeds;
        let action = match self.step {
            Step::Act(action) | Step::If { action, .. } => Some(action),
            _ => None,
        };
        match action {
            Some(Action::Pause(time)) => {
                return Ok(vec![page().method("waitForTimeout", [word(time.as_millis())]).done(), settle()]);
            }
            Some(Action::SetClipboard(_) | Action::Paste(_)) => return Err("the clipboard has no equivalent".into()),
            Some(action) if deeds.iter().all(|deed| deed.is_search) => return self.undone(action),
            _ => {}
        }
        let mut all = Vec::new();
        for (index, deed) in deeds.iter().enumerate() {
            let next = deeds.get(index + 1);
            let after = next.map_or(&footprint.end, |next| &next.before.view);
            // Of a search, only the last move has brought the target into sight.
            if deed.is_search && next.is_none_or(|next| next.is_search) {
                continue;
            }
            let scene = Scene::new(self.book, self.at, &deed.before);
            let opens_dialog = after.snapshot().dialog.is_some() && deed.before.view.snapshot().dialog.is_none();
            all.extend(opens_dialog.then(|| self.expect_dialog(index)).transpose()?);
            all.extend(self.deed(&scene, deed, next, after)?);
            let (tabs_before, tabs) = (deed.before.view.snapshot().tabs.len(), after.snapshot().tabs.len());
            let is_switched = matches!(
                self.book.trail.get(self.at + 1).and_then(|next| next.deeds.first()),
                Some(Deed { input: Input::SwitchTab(_), .. })
            );
            if is_switched && matches!(deed.input, Input::CloseTab) {
                continue;
            }
            if tabs != tabs_before
                && after.snapshot().dialog.is_none()
                && deed.before.view.snapshot().dialog.is_none()
                && tabs_before > 0
            {
                all.push(Statement::Assign("page".into(), call("tab", [page(), word(tabs)]).awaited()));
            }
            let is_quiet =
                matches!(deed.input, Input::Write { .. } | Input::Reveal(_)) && has_same_text(&deed.before.view, after);
            if !is_quiet && after.snapshot().dialog.is_none() {
                all.push(settle());
            }
        }
        Ok(all)
    }

    /// An action that took no input in the run may take some in another.
    fn undone(&self, action: &Action) -> Bound<Vec<Statement>> {
        let scene = Scene::of_footprint(self.book, self.at);
        let js = match action {
            Action::Go(address) => page().method("goto", [scene.phrase(address)?.js]),
            Action::Scroll { down } => {
                page().member("mouse").method("wheel", [word(0), word(if *down { "1e6" } else { "-1e6" })])
            }
            Action::Gesture(gesture @ (Gesture::Tick | Gesture::Untick), set) => scene
                .locate(set, Need::Target)?
                .js()
                .method(if *gesture == Gesture::Tick { "check" } else { "uncheck" }, []),
            Action::Gesture(
                Gesture::Click,
                Set::Kind(Kind::Button | Kind::Link | Kind::Control, Some(Name::Exact(name))),
            ) => Locator::default()
                .then([Hop::Control(Words::Is(Phrase::of(name))), Hop::Nth(0)])
                .js()
                .method("click", []),
            _ => return Err("it was not carried out in the run, so its target is not known".into()),
        };
        Ok(vec![js.done(), settle()])
    }

    /// Playwright must know the answer before the browser asks.
    fn expect_dialog(&self, index: usize) -> Bound<Statement> {
        let later = self.book.trail[self.at..].iter().flat_map(|footprint| &footprint.deeds).skip(index + 1);
        let answer = later.into_iter().find_map(|deed| match &deed.input {
            Input::Answer { accept, text } => Some((*accept, text.as_ref())),
            _ => None,
        });
        let (accept, reply) = answer.unwrap_or((false, None));
        let reply =
            reply.map(|reply| self.typed(&Scene::of_footprint(self.book, self.at), reply.expose())).transpose()?;
        let mut variables = self.book.variables.borrow_mut();
        if variables.iter().all(|(name, _)| name != "dialog") {
            variables.push(("dialog".into(), "Promise<string>".into()));
        }
        let arguments = [page(), text(if accept { "accept" } else { "dismiss" })].into_iter().chain(reply);
        Ok(Statement::Assign("dialog".into(), call("nextDialog", arguments)))
    }

    fn deed(&self, scene: &Scene, deed: &Deed, next: Option<&Deed>, after: &View) -> Bound<Vec<Statement>> {
        let target = |handle: &Handle| self.target(scene, *handle).map(|found| found.js());
        let keyboard = || page().member("keyboard");
        let js = match &deed.input {
            Input::Click(handle) => return self.click(scene, *handle),
            Input::DoubleClick(handle) => target(handle)?.method("dblclick", []),
            Input::RightClick(handle) => target(handle)?.method("click", [Js::Object(vec![("button", text("right"))])]),
            Input::Hover(handle) => target(handle)?.method("hover", []),
            Input::Reveal(handle) => target(handle)?.method("scrollIntoViewIfNeeded", []),
            Input::Drag { source, destination } => call("drag", [target(source)?, target(destination)?]),
            Input::Scroll { scroller, .. } => {
                let later = next.ok_or("nothing follows the scrolling")?;
                let (Input::Click(goal) | Input::Hover(goal) | Input::Reveal(goal) | Input::Write { field: goal, .. }) =
                    later.input
                else {
                    return Err("its target is found only by scrolling".into());
                };
                let goal = self.target(&Scene::new(self.book, self.at, &later.before), goal)?;
                let pane = self.thing(scene, *scroller)?.node;
                let pane = if pane == 0 {
                    Locator::default().then([Hop::tag("html")])
                } else {
                    self.by_markup(scene, &Locator::default(), pane)?
                };
                call("scrollUntil", [goal.js(), pane.js()])
            }
            Input::Write { field, over, text } => return self.write(scene, *field, over, text.expose(), after),
            Input::Type(typed) => keyboard().method("type", [self.typed(scene, typed.expose())?]),
            Input::Press(keys) => keyboard().method("press", [text(keys.to_string())]),
            Input::Select { field, option } => {
                let label = scene.first().view.node(self.thing(scene, *option)?.node).attribute(":label");
                target(field)?.method("selectOption", [Js::Object(vec![("label", self.typed(scene, label)?)])])
            }
            Input::Upload { target: field, files } => {
                let node = scene.first().view.node(self.thing(scene, *field)?.node);
                let Step::Act(Action::Upload { file, .. }) = self.step else {
                    return Err("its files are not known".into());
                };
                let names = if let Value::List(names) = file { &names[..] } else { std::slice::from_ref(file) };
                let path = |name: &Value| {
                    Bound::Ok(call("besideTest", [text(format!("{}{}", self.spec_folder, scene.phrase(name)?.text))]))
                };
                let paths = Js::Array(names.iter().take(files.len()).map(path).collect::<Bound<_>>()?);
                match node.attribute("type") {
                    "file" => target(field)?.method("setInputFiles", [paths]),
                    _ => call("upload", [target(field)?, paths]),
                }
            }
            Input::Answer { .. } => word("dialog"),
            Input::Open(address) => page().method("goto", [self.address(scene, address)?]),
            Input::Back => page().method("goBack", []),
            Input::Forward => page().method("goForward", []),
            Input::Reload => page().method("reload", []),
            Input::CloseTab => page().method("close", []),
            Input::SwitchTab(index) => {
                return Ok(vec![Statement::Assign("page".into(), call("tab", [page(), word(index + 1)]).awaited())]);
            }
        };
        Ok(vec![js.done()])
    }

    /// As the step has it, or else from the app's root.
    fn address(&self, scene: &Scene, address: &str) -> Bound<Js> {
        match self.step {
            Step::Act(Action::Go(given)) | Step::If { action: Action::Go(given), .. } => Ok(scene.phrase(given)?.js),
            _ => Ok(text(format!("/{}", address.splitn(4, '/').nth(3).unwrap_or_default()))),
        }
    }

    fn thing(&self, scene: &Scene, handle: Handle) -> Bound<Thing> {
        scene.oracle().thing_of(handle).ok_or_else(|| "its target was no longer on the page".into())
    }

    fn click(&self, scene: &Scene, handle: Handle) -> Bound<Vec<Statement>> {
        let (view, thing) = (scene.first().view, self.thing(scene, handle)?);
        let node = view.node(thing.node);
        let is_box = node.tag == "input" && view.state(thing, State::Checked).is_some();
        let is_out_of_reach = is_box && (node.rect.area() <= 1.0 || node.is(flag::COVERED));
        let label =
            view.referred(thing.node, ":labels").into_iter().find(|label| is_out_of_reach && view.is_seen(*label));
        let method = match self.step {
            Step::Act(Action::Gesture(Gesture::Tick, _)) if !node.has("aria-pressed") => "check",
            Step::Act(Action::Gesture(Gesture::Untick, _)) if !node.has("aria-pressed") => "uncheck",
            _ => "click",
        };
        let target = self.target(scene, label.map_or(handle, |label| view.node(label).handle))?;
        Ok(vec![target.js().method(method, []).done()])
    }

    fn write(
        &self,
        scene: &Scene,
        handle: Handle,
        over: &Selection,
        typed: &str,
        after: &View,
    ) -> Bound<Vec<Statement>> {
        let (view, field) = (scene.first().view, self.target(scene, handle)?.js());
        let own = view.node(self.thing(scene, handle)?.node);
        let now = after.snapshot().nodes.iter().find(|node| node.handle == handle).map(|node| node.attribute(":value"));
        let (js, on_field) =
            (self.typed(scene, typed)?, |method, arguments: Vec<Js>| field.clone().method(method, arguments).done());
        // A mask or a list of suggestions may go by the keys, which `fill` does not press.
        let is_masked = own.has(":value") && own.attribute("type") != "password" && now.is_some_and(|now| now != typed);
        let suggests = own.attribute("role") == "combobox"
            || after.controls(after.page()).count() > view.controls(view.page()).count() + 1;
        Ok(match over {
            Selection::All if typed.is_empty() => vec![on_field("clear", vec![])],
            Selection::All if is_masked || suggests => {
                vec![on_field("clear", vec![]), on_field("pressSequentially", vec![js])]
            }
            Selection::All => vec![on_field("fill", vec![js])],
            Selection::End => {
                vec![on_field("press", vec![text("ControlOrMeta+End")]), on_field("pressSequentially", vec![js])]
            }
            Selection::Words(old) => {
                let old_value = own.attribute(":value");
                if typed.contains('$') || !own.has(":value") || now != Some(&old_value.replacen(old, typed, 1)) {
                    return Err("the words can be replaced only by selecting them".into());
                }
                let old = self.typed(scene, old)?;
                let new = field.clone().method("inputValue", []).awaited().method("replace", [old.clone(), js]);
                vec![call("expect", [field.clone()]).method("toShow", [old]).done(), on_field("fill", vec![new])]
            }
        })
    }

    /// The value of the step that came to this text, or else the text itself.
    fn phrase(&self, scene: &Scene, wanted: &str) -> Option<Bound<Phrase>> {
        let parts = self.step.parts();
        let action = parts.iter().find(|part| matches!(part, Part::Action(_)))?;
        let values = action
            .children()
            .into_iter()
            .filter_map(|part| if let Part::Value(value) = part { Some(value) } else { None });
        let mut variable =
            values.filter(|value| !matches!(value, Value::Text(_) | Value::Number(_) | Value::Password(_)));
        let came_to_it = |value: &&Value| {
            let own = scene.oracle().value(value).ok().and_then(|datum| datum.as_text());
            own.is_none_or(|own| tokens(&own) == tokens(wanted))
        };
        variable.find(came_to_it).map(|value| scene.phrase(value))
    }

    fn typed(&self, scene: &Scene, typed: &str) -> Bound<Js> {
        match self.secrets.code_for(typed, self.step, self.book.trail[self.at].place.0)? {
            Some(secret) => Ok(secret),
            None => Ok(self.phrase(scene, typed).transpose()?.map_or(text(typed), |phrase| phrase.js)),
        }
    }

    fn target(&self, scene: &Scene, handle: Handle) -> Bound<Locator> {
        let (case, thing) = (scene.first(), self.thing(scene, handle)?);
        let node = case.elements_of(thing)[0];
        let parts = self.step.parts();
        let action = parts.iter().position(|part| matches!(part, Part::Action(_))).unwrap_or(parts.len());
        let sets = parts[action..].iter().filter_map(|part| if let Part::Set(set) = part { Some(*set) } else { None });
        let mut scope = None;
        for set in sets {
            let members = case.oracle.some_members(set).unwrap_or_default();
            if members.contains(&thing)
                && let Ok(found) = scene.locate_members(set, &[vec![thing]], Need::Target)
            {
                return Ok(found);
            }
            let holder = members.into_iter().find(|member| member.holds(thing) && *member != thing);
            let found = || Some((set, scene.locate_members(set, &[vec![holder?]], Need::Subject).ok()?));
            scope = scope.or_else(found);
        }
        let is_part_of_row =
            matches!((self.step, &scope), (Step::Act(Action::Gesture(_, own)), Some((set, _))) if own == *set);
        let scope = scope.map(|(_, found)| found).unwrap_or_default();
        if case.matches(&scope).first() == Some(&node) {
            return Ok(scope.element().then([Hop::Nth(0)]));
        }
        if is_part_of_row && let Ok(found) = self.by_markup(scene, &scope, node) {
            return Ok(found);
        }
        let shown = aria::folded(case.text(node));
        let given = self.phrase(scene, &shown).and_then(Result::ok);
        // A field's text is what it holds.
        let is_field = case.view.node(node).has(":value") || aria::role(case.view, node) == Some("combobox");
        let mut ways = case.by_name(node, given.as_ref());
        ways.retain(|(_, hops)| !is_field || hops.len() == 1 && !matches!(hops[0], Hop::Text(_)));
        let named = |fit| scene.search(&scope, &[vec![node]], ways.clone(), fit);
        named(Fit::Exactly).or_else(|| named(Fit::OrByPosition)).map_or_else(|| self.by_markup(scene, &scope, node), Ok)
    }

    fn by_markup(&self, scene: &Scene, scope: &Locator, node: usize) -> Bound<Locator> {
        let found = scene.search(scope, &[vec![node]], scene.first().nameless(node), Fit::OrByPosition);
        found.ok_or_else(|| "no locator was found that picks out just its target".into())
    }
}

fn has_same_text(one: &View, other: &View) -> bool {
    one.text(one.page()) == other.text(other.page()) && one.snapshot().url == other.snapshot().url
}
