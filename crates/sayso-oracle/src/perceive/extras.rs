//! What the browser shows outside the page (its dialog, tabs, downloads and complaints about fields), as more nodes.

use sayso_core::snapshot::{Handle, Node, Snapshot, flag};

/// The tags of the added nodes. No element can have them.
pub mod tag {
    pub const DIALOG: &str = "#dialog";
    pub const TAB: &str = "#tab";
    pub const DOWNLOAD: &str = "#download";
    pub const COMPLAINT: &str = "#complaint";
}

pub(super) fn add(snapshot: &mut Snapshot) {
    // Behind the browser's dialog the page cannot be read, and what was last seen of it is out of date.
    if snapshot.nodes.is_empty() || snapshot.dialog.is_some() {
        snapshot.nodes = vec![Node { tag: "html".into(), ..Node::default() }];
    }
    let Snapshot { nodes, viewport, dialog, tabs, downloads, .. } = snapshot;
    // The browser shows one complaint at a time, at the field that it has moved the focus to.
    let complaint = nodes.iter().find(|node| node.is(flag::FOCUSED) && node.has(":validation")).cloned();
    let mut push = |parent: usize, tag: &str, serial: usize, text: &str, attributes: &[(&str, &str)]| {
        let handle = Handle { document: 0, node: u32::try_from(serial).unwrap_or(u32::MAX) };
        let attributes = attributes.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
        let (index, rect) = (nodes.len(), *viewport);
        nodes.push(Node { handle, parent, tag: tag.into(), rect, attributes, ..Node::default() });
        if !text.is_empty() {
            nodes.push(Node { handle, parent: index, text: text.into(), rect, flags: flag::INLINE, ..Node::default() });
        }
        index
    };
    if let Some(field) = complaint {
        push(0, tag::COMPLAINT, field.handle.node as usize, field.attribute(":validation"), &[]);
    }
    for (serial, title) in tabs.iter().enumerate() {
        push(0, tag::TAB, serial, "", &[(":label", title), (":value", title)]);
    }
    for (serial, download) in downloads.iter().enumerate() {
        let content = download.text.as_deref().map(|text| (":value", text));
        push(
            0,
            tag::DOWNLOAD,
            serial,
            "",
            &[(":label", download.name.as_str())].into_iter().chain(content).collect::<Vec<_>>(),
        );
    }
    if let Some(dialog) = dialog {
        let serial = dialog.serial as usize;
        let parent = push(0, tag::DIALOG, serial, &dialog.message, &[]);
        for answer in ["OK", "Cancel"].iter().take(if dialog.kind == "alert" { 1 } else { 2 }) {
            push(parent, "button", serial, "", &[("aria-label", answer)]);
        }
    }
}
