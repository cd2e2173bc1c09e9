//! Turns [`Options`] into the commands that each new tab, and each frame in another process, is given before it runs.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::cdp::Connection;
use crate::options::{Options, Viewport};

type Command = (&'static str, Value);

#[derive(Default)]
pub(crate) struct Emulation {
    pub viewport: Viewport,
    /// Device pixels to a CSS pixel, if a device is emulated.
    pub device_scale: Option<f64>,
    /// No time is skipped.
    pub real_time: bool,
    for_tabs: Vec<Command>,
    for_frames: Vec<Command>,
    /// The page's time in milliseconds, and whether it runs.
    clock: Option<(i64, bool)>,
    /// When a running clock showed that time.
    pub started: Timestamp,
}

impl Emulation {
    /// `version` is the browser's own number.
    pub fn new(options: &Options, version: &str) -> Self {
        let device = options.device.as_ref();
        let viewport = options.viewport.or(device.map(|device| device.viewport)).unwrap_or_default();
        let mut metrics =
            json!({ "width": viewport.width, "height": viewport.height, "deviceScaleFactor": 1, "mobile": false });
        let mut for_frames = Vec::new();
        if let Some(device) = device {
            let screen = options.viewport.unwrap_or(device.screen);
            let (kind, angle) =
                if screen.width > screen.height { ("landscapePrimary", 90) } else { ("portraitPrimary", 0) };
            (metrics["deviceScaleFactor"], metrics["mobile"]) = (device.scale.into(), true.into());
            (metrics["screenWidth"], metrics["screenHeight"]) = (screen.width.into(), screen.height.into());
            metrics["screenOrientation"] = json!({ "type": kind, "angle": angle });
            for_frames.push(("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 })));
        }
        let mut for_tabs = vec![
            ("Emulation.setDeviceMetricsOverride", metrics),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        ];
        if options.ignore_https_errors {
            for_frames.push(("Security.setIgnoreCertificateErrors", json!({ "ignore": true })));
        }

        // What flags and this machine settle for a browser that sayso starts must be said to any other.
        let is_remote = options.cdp.is_some() || options.grid.is_some();
        if options.cdp.is_some() {
            for_tabs.push(("Emulation.setScrollbarsHidden", json!({ "hidden": true })));
        }
        let locale = options.locale.as_ref().map(ToString::to_string).or_else(|| is_remote.then(|| "en-US".into()));
        let own_zone = || is_remote.then(|| TimeZone::system().iana_name().unwrap_or("UTC").to_owned());
        let timezone = options.timezone.as_ref().map(ToString::to_string).or_else(own_zone);
        let scheme = options.color_scheme.map(|scheme| scheme.to_string());
        let scheme = scheme.or_else(|| (is_remote || options.headed).then(|| "light".into()));

        for_frames.extend(identity(options, locale.as_deref(), version));
        for_frames.extend(locale.map(|locale| ("Emulation.setLocaleOverride", json!({ "locale": locale }))));
        for_frames.extend(timezone.map(|zone| ("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }))));
        for_frames.extend(scheme.map(|scheme| {
            ("Emulation.setEmulatedMedia", json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }))
        }));
        let clock = options.clock.map(|_| (options.now().timestamp().as_millisecond(), options.clock_runs));
        let device_scale = device.map(|device| device.scale);
        Self {
            viewport,
            device_scale,
            real_time: options.real_time,
            for_tabs,
            for_frames,
            clock,
            started: Timestamp::now(),
        }
    }

    pub fn apply_to_tab(&self, connection: &Connection, session: &str) {
        for (method, params) in &self.for_tabs {
            connection.post(session, method, params.clone());
        }
    }

    /// For the session of a tab too, since it holds the main frame.
    pub fn apply_to_frames(&self, connection: &Connection, session: &str) {
        for (method, params) in &self.for_frames {
            connection.post(session, method, params.clone());
        }
        if let Some((time, runs)) = self.clock {
            let since = json!(runs.then(|| self.started.as_millisecond()));
            let script = include_str!("../page/clock.js");
            let source = format!("(() => {{ 'use strict';\n{script}\nsetClock({time}, {since}); }})();");
            let params = json!({ "source": source, "runImmediately": true });
            connection.post(session, "Page.addScriptToEvaluateOnNewDocument", params);
        }
    }
}

/// The user agent and the accepted languages, which one command sets.
fn identity(options: &Options, locale: Option<&str>, version: &str) -> Option<Command> {
    let device = options.device.as_ref().filter(|_| options.user_agent.is_none());
    let user_agent = options.user_agent.clone().or(device.map(|device| device.user_agent(version)));
    if user_agent.is_none() && locale.is_none() {
        return None;
    }
    let mut params = json!({ "userAgent": user_agent.unwrap_or_default() });
    if let Some(locale) = locale {
        let language = locale.split_once('-').map(|(language, _)| format!(",{language}"));
        params["acceptLanguage"] = format!("{locale}{}", language.unwrap_or_default()).into();
    }
    if let Some(hints) = device.and_then(|device| device.client_hints()) {
        params["userAgentMetadata"] = hints;
    }
    Some(("Emulation.setUserAgentOverride", params))
}
