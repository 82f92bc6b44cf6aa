#!/bin/bash
# Loads a workbook of CUSTOMERS rows, MEGABYTES (default 2048) of XML, and as much CSV from a local file and from a MinIO
# on loopback; then finds FILES (default 10000) objects that it has loaded before. Needs five times MEGABYTES in TMPDIR.
[ -n "${IS_WITH_MINIO:-}" ] || IS_WITH_MINIO=1 exec "$(dirname "$0")/../with-minio.sh" "$0"
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
size=${MEGABYTES:-2048} files=${FILES:-10000}
enter_scratch

cat >job.xml <<'END'
<job>
  <warehouse url="sqlite:warehouse.db"/>
  <table name="Sales" mode="append">
    <files path="${path}"/>
    <column name="id" type="integer"/>
    <column name="customer"/>
    <column name="ordered" type="timestamp"/>
    <column name="amount" type="decimal(12,2)"/>
    <column name="note"/>
  </table>
</job>
END
header=id,customer,ordered,amount,note

# usage: write_rows FILE START ROW-FORMAT END
# Prints the number of rows.
write_rows() {
    awk -v file="$1" -v start="$2" -v format="$3" -v end="$4" -v megabytes="$size" 'BEGIN {
        print start >file
        for (size = 0; size < megabytes * 1048576; size += length(row)) {
            id++
            row = sprintf(format, id, id * 7919 % 1000003, id % 12 + 1, id % 28 + 1, id % 9973, id % 100, id % 977)
            print row >file
        }
        print end >file
        print id
    }'
}

# As Excel does, it shares every text. Each row has two of its own.
write_workbook() {
    local kinds=http://schemas.openxmlformats.org/officeDocument/2006/relationships
    mkdir -p parts/_rels
    echo "<Relationships><Relationship Id='b' Type='$kinds/officeDocument' Target='book.xml'/></Relationships>" >parts/_rels/.rels
    echo "<Relationships>$(for kind in worksheet sharedStrings styles; do
        echo "<Relationship Id='$kind' Type='$kinds/$kind' Target='$kind.xml'/>"
    done)</Relationships>" >parts/_rels/book.xml.rels
    echo "<workbook xmlns:r='$kinds'><sheets><sheet name='Sales' r:id='worksheet'/></sheets></workbook>" >parts/book.xml
    echo "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/></cellXfs></styleSheet>" >parts/styles.xml
    awk -v rows="$customers" -v header=$header -v sheet=parts/worksheet.xml -v texts=parts/sharedStrings.xml '
    function cell(column, attributes, value) {
        printf "<c r=\"%c%d\"%s><v>%s</v></c>", 64 + column, id + 1, attributes, value >sheet
    }
    function shared(column, text) {
        printf "<si><t>%s</t></si>", text >texts
        cell(column, " t=\"s\"", count++)
    }
    BEGIN {
        printf "<sst>" >texts
        printf "<worksheet><sheetData><row r=\"1\">" >sheet
        for (i = 1; i <= split(header, names, ","); i++)
            shared(i, names[i])
        for (id = 1; id <= rows; id++) {
            printf "</row><row r=\"%d\">", id + 1 >sheet
            cell(1, "", id)
            shared(2, sprintf("C%07d", id * 7919 % 1000003))
            cell(3, " s=\"1\"", sprintf("%.17g", 45292 + id % 366 + id % 1440 / 1440))
            cell(4, "", sprintf("%.17g", id % 997300 / 100))
            shared(5, sprintf("Leave it at door %d, and ring twice", id))
        }
        print "</row></sheetData></worksheet>" >sheet
        print "</sst>" >texts
    }'
    (cd parts && zip -q -r ../sales.xlsx .)
    rm -r parts
}

# usage: ask_store CURL-ARGUMENT...
ask_store() {
    curl --fail --silent --show-error --noproxy '*' --aws-sigv4 "aws:amz:$AWS_REGION:s3" \
        --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "$@"
}

downloads() {
    curl --fail --silent --show-error --noproxy '*' "$AWS_ENDPOINT_URL/minio/metrics/v3/api/requests" |
        awk '/^minio_api_requests_total.*"GetObject"/ { count += $2 } END { printf "%d", count }'
}

# usage: load_more NAME PATH ROWS
load_more() {
    timed "$1" "$starload" run job.xml --quiet --set "path=$2"
    [ "$(sqlite3 warehouse.db 'SELECT count(*) FROM Sales')" = "$3" ] || { echo "$1: the table lacks rows" >&2 && exit 1; }
}

load() {
    rm -f warehouse.db*
    load_more "$@"
}

# usage: tell NAME WHAT
tell() {
    judge "$2: $(seconds "$1") s, MB of memory" "$(megabytes "$1")" '<=' 255
}

write_workbook
for _ in $(seq "$rounds"); do load workbook sales.xlsx "$customers"; done
tell workbook "a workbook of $customers rows"

rows=$(write_rows sales.xml '<Sales>' '<Sale><id>%d</id><customer>C%07d</customer><ordered>2024-%02d-%02dT12:30:00'\
'</ordered><amount currency="EUR">%d.%02d</amount><note>Leave it at door %d &amp; ring twice</note></Sale>' '</Sales>')
load xml sales.xml "$rows"
tell xml "$size MB of XML"
rm sales.xml

rows=$(write_rows sales.csv $header '%d,C%07d,2024-%02d-%02d 12:30:00,%d.%02d,"Leave it at door %d, and ring twice"' '')
ask_store --request PUT "$AWS_ENDPOINT_URL/bench"
ask_store --upload-file sales.csv "$AWS_ENDPOINT_URL/bench/sales.csv"
for _ in $(seq "$rounds"); do
    load local sales.csv "$rows"
    load object s3://bench/sales.csv "$rows"
done
tell local "$size MB of CSV"
tell object "the same from S3"
judge "the object's time over the file's" "$(ratio "$(seconds object)" "$(seconds local)")" '<=' 1.25
rm sales.csv

printf '%s\n1,C1,2024-01-01,1,x\n' $header >small.csv
ask_store --upload-file small.csv "$AWS_ENDPOINT_URL/bench/in/[1-$files].csv"
before=$(downloads)
load new s3://bench/in "$files"
after=$(downloads)
judge "$files new objects: $(seconds new) s, downloads" $((after - before)) '>=' "$files"
load_more known s3://bench/in "$files"
judge "$files known objects: $(seconds known) s, downloads" $(($(downloads) - after)) '<=' 0
conclude
