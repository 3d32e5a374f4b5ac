//! Tables as files to download.

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::Fallible;
use crate::present::tables::{Cell, Names, Sheet};
use crate::text::clipped;

/// Excel's limits. It measures text in UTF-16 units.
const MOST_UNITS_IN_CELL: usize = 32_767;
const MOST_ROWS_UNDER_HEADER: usize = 1_048_575;

#[wasm_bindgen(js_name = sheetTsv)]
pub fn sheet_tsv(sheet: Ts<Sheet>) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    sheet.to_rust()?.write_tsv(Names::SafeInSpreadsheets, &mut bytes)?;
    Ok(bytes)
}

#[wasm_bindgen(js_name = sheetXlsx)]
pub fn sheet_xlsx(sheet: Ts<Sheet>) -> Fallible<Vec<u8>> {
    let Sheet { columns, rows } = sheet.to_rust()?;
    xlsx(&columns, rows.into_iter())
}

/// Names are written as strings, so none can be a formula or turn into a date. A table that is too long
/// for one worksheet goes on in the next.
pub fn xlsx(columns: &[String], rows: impl Iterator<Item = Vec<Cell>>) -> Fallible<Vec<u8>> {
    let mut workbook = Workbook::new();
    let mut rows = rows.peekable();
    loop {
        write_worksheet(workbook.add_worksheet(), columns, rows.by_ref().take(MOST_ROWS_UNDER_HEADER))?;
        if rows.peek().is_none() {
            return Ok(workbook.save_to_buffer()?);
        }
    }
}

fn write_worksheet(
    sheet: &mut Worksheet,
    columns: &[String],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> Result<(), XlsxError> {
    sheet.set_freeze_panes(1, 1)?.set_column_width(0, 40)?;
    for (heading, column) in columns.iter().zip(0..) {
        sheet.write_string_with_format(0, column, fitted(heading), &Format::new().set_bold())?;
    }
    for (cells, row) in rows.zip(1..) {
        for (cell, column) in cells.into_iter().zip(0..) {
            match cell {
                Cell::Flag(flag) => sheet.write_boolean(row, column, flag),
                Cell::Number(value) if value.is_finite() => sheet.write_number(row, column, value),
                Cell::Number(value) if value.is_nan() => sheet.write_string(row, column, "NA"),
                Cell::Number(value) => sheet.write_string(row, column, value.to_string()),
                Cell::Text(text) => sheet.write_string(row, column, fitted(&text)),
            }?;
        }
    }
    Ok(())
}

/// Text that is too long for a cell is cut, and ends in an ellipsis. The TSV file has all of it.
fn fitted(text: &str) -> String {
    let mut units = 0;
    let fitting = text.chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= MOST_UNITS_IN_CELL
    });
    clipped(text, fitting.count())
}
