#!/bin/sh
# usage: make.sh [CSV FOLDER [TEXT-COLUMNS]]
# Has LibreOffice, openpyxl and XlsxWriter each write a workbook of the CSV file; by default, those in this folder.
# TEXT-COLUMNS numbers those that stay text, from 1. Needs Debian's libreoffice-calc-nogui, python3-openpyxl and
# python3-xlsxwriter.
set -eu
here=$(dirname "$0")
csv=${1:-$here/orders.csv} folder=${2:-$here} texts=${3-2 3 4}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$csv" "$scratch/libreoffice.csv"
kinds=$(for column in $texts; do printf '%s/2/' "$column"; done)
soffice --headless "-env:UserInstallation=file://$scratch/profile" --convert-to xlsx --outdir "$folder" \
    "--infilter=CSV:44,34,76,1,${kinds%/},1033,false,true" "$scratch/libreoffice.csv" >/dev/null

# shellcheck disable=SC2086 # a word for each column
/usr/bin/python3 - "$csv" "$folder" $texts <<'END'
import csv, datetime, sys
import openpyxl, xlsxwriter

def typed(text):
    for read in int, float, datetime.date.fromisoformat, datetime.datetime.fromisoformat:
        try:
            return read(text)
        except ValueError:
            pass
    return {"true": True, "false": False}.get(text, text)

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    rows = [[None if not text else text if number == 0 or str(column) in sys.argv[3:] else typed(text)
             for column, text in enumerate(row, 1)] for number, row in enumerate(csv.reader(file))]

book = openpyxl.Workbook()
for number, row in enumerate(rows, 1):
    for column, value in enumerate(row, 1):
        is_text = isinstance(value, str)
        cell = book.active.cell(number, column, value.replace("_x", "_x005F_x") if is_text else value)
        cell.data_type = "s" if is_text else cell.data_type
book.save(sys.argv[2] + "/openpyxl.xlsx")

with xlsxwriter.Workbook(sys.argv[2] + "/xlsxwriter-1904.xlsx",
                         {"date_1904": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
    sheet = book.add_worksheet()
    formats = {datetime.date: book.add_format({"num_format": 14}), datetime.datetime: book.add_format({"num_format": 22})}
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value, formats.get(type(value)))
END
