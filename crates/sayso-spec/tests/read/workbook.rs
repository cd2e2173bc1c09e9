//! Excel workbooks: sheets, merged cells and values as they are displayed.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use rust_xlsxwriter::{Format, Workbook, Worksheet};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{digest, scenarios};

/// A workbook of these sheets, with `finish` applied to the last.
pub(crate) fn book(sheets: &[(&str, &[&[&str]])], finish: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write_row_matrix(0, 0, rows.iter().map(|row| row.iter().copied())).unwrap();
    }
    finish(workbook.worksheet_from_index(sheets.len() - 1).unwrap());
    workbook.save_to_buffer().unwrap()
}

/// The workbook with one of its parts changed.
pub(crate) fn repacked(book: &[u8], part: &str, change: impl FnOnce(String) -> String) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(book)).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let changed = archive.index_for_name(part).unwrap();
    for index in (0..archive.len()).filter(|index| *index != changed) {
        writer.raw_copy_file(archive.by_index(index).unwrap()).unwrap();
    }
    let mut xml = String::new();
    archive.by_index(changed).unwrap().read_to_string(&mut xml).unwrap();
    writer.start_file(part, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
    writer.write_all(change(xml).as_bytes()).unwrap();
    writer.finish().unwrap().into_inner()
}

pub(crate) fn refusal(book: &[u8]) -> String {
    sayso_spec::parse(Path::new("a.xlsx"), book).unwrap_err().to_string()
}

fn merge(sheet: &mut Worksheet, (top, left): (u32, u16), (bottom, right): (u32, u16), text: &str) {
    sheet.merge_range(top, left, bottom, right, text, &Format::new()).unwrap();
}

const PAY: &[&[&str]] = &[&["Action", "Expected"], &["Pay", "Paid"]];

#[test]
fn each_sheet_of_steps_is_read_and_cited() {
    let cover: &[&[&str]] = &[&["Release 4"], &["ID", "Title", "Result"], &["1", "Check out", "Pass"]];
    let titled: &[&[&str]] =
        &[&["", "Check out"], &[], &["", "Step", "", "Expected"], &["", "1. Add\r\n2. Go", "", "Gone"]];
    let sheets = [("Cover", cover), ("Cases", titled), ("Blank", &PAY[..1]), ("Ann's own", PAY), ("Old", PAY)];
    let book = book(&sheets, |sheet| {
        sheet.set_hidden(true);
    });
    let sentences =
        ["# Check out", "4 step Add", "4 step Go", "4 expect Gone", "# Ann's own", "2 step Pay", "2 expect Paid"];
    assert_eq!(digest("a.xlsx", &book), sentences);
    let cells: Vec<_> =
        scenarios("a.xlsx", &book).into_iter().flat_map(|it| it.sentences).flat_map(|it| it.cell).collect();
    assert_eq!(cells, ["Cases!B4", "Cases!B4", "Cases!D4", "'Ann''s own'!A2", "'Ann''s own'!B2"]);
}

#[test]
fn merged_cells_mean_what_they_show() {
    let rows: &[&[&str]] = &[&[], &["", "Action", "Expected"], &[], &["", "Add"], &["", "Pay"], &["Two", "Go"]];
    let book = book(&[("A", rows)], |sheet| {
        merge(sheet, (0, 0), (1, 0), "Title");
        merge(sheet, (0, 1), (0, 2), "Details");
        merge(sheet, (2, 0), (2, 2), "Basket tests");
        merge(sheet, (3, 0), (4, 0), "One");
        merge(sheet, (3, 2), (4, 2), "Paid");
    });
    assert_eq!(digest("a.xlsx", book), ["# One", "4 step Add", "5 step Pay", "4 expect Paid", "# Two", "6 step Go"]);
}

#[test]
fn a_banner_is_a_title_where_the_numbers_start_again() {
    let rows: &[&[&str]] =
        &[&["#", "Action", "Expected"], &[], &["1", "Add", "", "mind this"], &[], &["2", "Pay"], &[], &["1", "Go"]];
    let book = book(&[("A", rows)], |sheet| {
        for (row, text) in [(1, "One"), (3, "As a guest"), (5, "Two")] {
            merge(sheet, (row, 0), (row, 2), text);
        }
    });
    let sentences =
        ["# One", "3 context mind this", "3 step Add", "4 context As a guest", "5 step Pay", "# Two", "7 step Go"];
    assert_eq!(digest("a.xlsx", book), sentences);
}

#[test]
fn values_are_read_as_displayed() {
    for (format, value, shown) in [
        (Format::new(), 0.1 + 0.2, "0.3"),
        (Format::new(), 42.0, "42"),
        (Format::new().set_num_format("\"£\"#,##0.00"), 1200.5, "£1,200.50"),
        (Format::new().set_num_format("0%"), 0.25, "25%"),
        (Format::new().set_num_format("00000"), 501.0, "00501"),
        (Format::new().set_num_format("d mmm yyyy"), 45_352.0, "1 Mar 2024"),
        (Format::new().set_num_format_index(14), 45_352.0, "2024-03-01"),
        (Format::new().set_num_format(r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#), 5.0, "$5.00"),
        (Format::new().set_num_format(format!("0.{}", "0".repeat(25))), 1.5, "1.5"),
        (Format::new().set_font_strikethrough(), 7.0, "~~7~~"),
    ] {
        let book = book(&[("A", PAY)], |sheet| {
            sheet.write_with_format(1, 1, value, &format).unwrap();
        });
        assert_eq!(digest("a.xlsx", book)[2], format!("2 expect {shown}"));
    }
}

#[test]
fn cells_far_apart_cost_nothing() {
    let book = book(&[("A", PAY)], |sheet| {
        sheet.write(1_048_575, 16_383, "stray").unwrap();
    });
    assert_eq!(scenarios("a.xlsx", book)[0].sentences[2].cell.as_deref(), Some("A!XFD1048576"));
}

#[test]
fn what_would_hide_a_step_is_refused() {
    let headless: &[&[&str]] = &[&[], &["Click Pay", "Paid"]];
    assert!(refusal(&book(&[("A", PAY), ("B", headless)], |_| {})).starts_with("a.xlsx:B!A2: no header"));
    let formula = repacked(&book(&[("A", PAY)], |_| {}), "xl/worksheets/sheet1.xml", |xml| {
        xml.replace("</sheetData>", "<row r=\"3\"><c r=\"B3\"><f>A2</f><v></v></c></row></sheetData>")
    });
    assert!(refusal(&formula).starts_with("a.xlsx:A!B3: the formula"), "{}", refusal(&formula));
    assert!(refusal(b"Action,Expected").starts_with("a.xlsx: the workbook is damaged"));
}

#[test]
fn a_grid_is_read_from_the_sheet_that_has_its_header() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Cover").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "Our cases").unwrap().write_row(2, 1, ["claim", "note", "label"]).unwrap();
    sheet.write(4, 1, "Dune is out").unwrap().write(4, 3, true).unwrap();
    let score = |cells: &[String]| cells.iter().filter(|cell| *cell == "claim").count();
    let grid = sayso_spec::parse_grid("a.xlsx".as_ref(), &book.save_to_buffer().unwrap(), score).unwrap();
    let rows: Vec<_> = grid.iter().map(|row| format!("{} {}", row.line, row.cells.join("|"))).collect();
    assert_eq!(rows, ["3 claim|note|label", "5 Dune is out||TRUE"]);
}
