//! Internal to sayso.
