/* Packed files, and zip archives with their place in the ledger. */
#include "tests/support/archives.h"

#include <fcntl.h>
#include <sys/stat.h>

#define IDS "SELECT id FROM T"

enum { LAST_YEAR = 1700000000 };

static void write_append(const char *path)
{
    write_job(text("<table name='T' mode='append'><files path='%s'/><column name='id'/></table>", path));
}

static void write_packed(const char *name, const char *content)
{
    write_file(name, content);
    pack_by_name(name);
}

static void join_to_itself(const char *name)
{
    size_t size = 0;
    const char *bytes = read_bytes(name, &size);
    g_autoptr(GString) twice = g_string_append_len(g_string_new_len(bytes, (gssize)size), bytes, (gssize)size);
    write_bytes(name, twice->str, twice->len);
}

CASE(every_format_may_be_packed_in_every_way)
{
    write_append("drop");
    write_packed("drop/a.csv.zst", "id\n1\n");
    write_packed("drop/b.JSON.bz2", "{\"id\": 2}");
    write_packed("drop/c.xml.gz", "<a><b><id>3</id></b></a>");
    write_packed("drop/empty.csv.bz2", "");
    write_packed("drop/empty.csv.zst", "");
    write_sheet("drop/d.xlsx.zst", "id\n4");
    pack_by_name("drop/d.xlsx.zst");
    write_sheet("e.xlsx", "id\n5");
    write_packed("f.csv.gz", "id\n6\n");
    write_packed("none.json.gz", "[]");
    write_zip("drop/e.ZIP", PACKED("none.json.gz", NULL), PACKED("e.xlsx", NULL), PACKED("f.csv.gz", NULL),
              PACKED("in/", ""), PACKED("in/tr\xe6.csv", "x;id\n0;7"), PACKED("__MACOSX/in/g.csv", "?"),
              PACKED("in/.DS_Store", "?"), PACKED("~$e.xlsx", "?"));
    write_file("drop/g.csv", "BZh,id\n0,8\n");
    load(1);
    load(2);
    expect_rows(IDS, "1\n2\n3\n4\n5\n6\n7\n8");
}

CASE(a_cut_or_damaged_file_fails_the_step)
{
    static const char *const names[] = {"a.json.gz", "a.json.zst", "a.json.bz2", "a.json.zip"};
    const char *rows = repeated("{\"id\": 1}\n", 1000);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *name = names[i];
        write_append(name);
        write_packed(name, rows);
        const size_t whole = file_size(name), sizes[] = {whole - 1, whole / 2, 5, 1, 0};
        for (size_t cut = 0; cut < G_N_ELEMENTS(sizes); cut++) {
            truncate_file(name, sizes[cut]);
            load_fails(1, text("%s | truncated", name));
        }
        write_packed(name, rows);
        damage_file(name, g_str_has_suffix(name, ".zip") ? whole / 3 : whole - 3, 1);
        load_fails(1, text("%s | damaged", name));
    }
    expect_no_table("T");
}

CASE(joined_files_are_read_to_their_end_or_not_at_all)
{
    static const char *const names[] = {"a.json.gz", "a.json.zst", "a.json.bz2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_job(text("<table name='T'><files path='%s'/></table>", names[i]));
        write_packed(names[i], "{\"id\": 1}\n");
        const size_t one = file_size(names[i]);
        join_to_itself(names[i]);
        load(1);
        expect_rows(IDS, "1\n1");
        damage_file(names[i], one, 1);
        load_fails(2, "damaged");
        damage_file(names[i], one, 1);
        truncate_file(names[i], one + 3);
        load_fails(2, "truncated");
    }
}

CASE(a_path_picks_files_within_and_a_place_names_both)
{
    write_zip("a.zip", PACKED("README", "?"), PACKED("x.csv", "id\n1\n"), PACKED("more/y.csv", "id\n2\n3,3\n"));
    write_append("a.zip");
    load_fails(1, "a.zip/README | a.zip/*.csv");
    write_append("*.zip/*.csv");
    load(1);
    expect_rows(IDS, "1");
    write_append("a.zip/x.csv, a.zip/more");
    load_fails(2, "a.zip/more/y.csv:3");
    write_job("<table name='U'><files path='a.zip/z.csv'/></table>");
    load_fails(2, "a.zip holds no file that matches z.csv");
    write_file("b.zip/x.csv", "id\n4\n");
    write_append("b.zip/x.csv");
    load(2);
    expect_rows(IDS, "1\n4");
}

CASE(an_archive_is_as_a_folder_to_a_glob_and_to_a_missing_part)
{
    write_zip("a.zip", PACKED("./x.csv", "id\n1\n"), PACKED("staff_temporary/y.csv", "id\n2\n"));
    const char *const paths[][2] = {{"a.zip/*, a.zip/*.txt", "1"}, {"a.zip/staff_temporary/", "2"}, {"a.zip", "1\n2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        write_job(text("<table name='T'><files path='%s'/></table>", paths[i][0]));
        load(1);
        expect_rows(IDS, paths[i][1]);
    }
    write_job("<table name='T'><files path='a.zip/x.csv, a.zip/z.csv, a.zip/south/*.csv'/></table>");
    load_fails(2, "a.zip holds no file that matches z.csv, south/*.csv");
}

CASE(what_cannot_be_told_apart_or_opened_is_refused)
{
    write_append("a.zip");
    write_zip("a.zip", PACKED("x.csv", "id\n1\n"), PACKED("x.csv", "id\n2\n"));
    load_fails(1, "a.zip/x.csv | twice");
    write_zip("a.zip", PACKED("b.zip", "PK"));
    load_fails(1, "a.zip/b.zip | within an archive");
    rename_file("a.zip", "a.csv");
    write_append("a.csv");
    load_fails(1, "a.csv:1 | zip archive");
    write_file("a.xls", "");
    write_append("a.xls");
    load_fails(1, "a.xls | save it as .xlsx");
}

CASE(each_file_within_is_loaded_once_and_can_be_undone)
{
    write_append("drop");
    write_zip("drop/a.zip", PACKED("x.csv", "id\n1\n"), PACKED("same.csv", "id\n1\n"));
    load(1);
    write_zip("drop/a.zip", PACKED("y.csv", "id\n2\n"), PACKED("x.csv", "id\n1\n"));
    load(2);
    expect_step("T", "read=1");
    starload(0, "undo job.xml 2");
    load(3);
    rename_file("drop/a.zip", "drop/done.zip");
    load(4);
    expect_step("T", "read=0");
    write_zip("drop/b.zip", PACKED("x.csv", "id\n1\n"));
    load(5);
    expect_rows(IDS, "1\n1\n2\n1");
    write_zip("drop/b.zip", PACKED("x.csv", "id\n3\n"));
    load_fails(6, "drop/b.zip/x.csv | changed");
}

CASE(a_loaded_file_stays_loaded_when_it_is_zipped_or_unzipped)
{
    write_append("drop");
    write_file_on(1, "drop/x.csv", "id\n1\n");
    write_zip("drop/a.zip", {"y.csv", "id\n2\n", LAST_YEAR});
    load(1);
    write_zip("drop/old.zip", PACKED("drop/x.csv", NULL), {"y.csv", "id\n2\n", LAST_YEAR},
              {"z.csv", "id\n2\n", LAST_YEAR + 60});
    remove_file("drop/x.csv");
    write_file("drop/y.csv", "id\n2\n");
    expect_that(utimensat(AT_FDCWD, case_path("drop/y.csv"),
                          (const struct timespec[]){{LAST_YEAR, 0}, {LAST_YEAR + 1, 0}}, 0) == 0);
    write_file("drop/new.csv", "id\n3\n");
    write_zip("drop/new.zip", PACKED("drop/new.csv", NULL));
    load(2);
    load(3);
    expect_rows(IDS, "1\n2\n2\n3");
}

static void set_time(const char *name, long nanoseconds)
{
    const struct timespec times[] = {{LAST_YEAR, 0}, {LAST_YEAR, nanoseconds}};
    expect_that(utimensat(AT_FDCWD, case_path(name), times, 0) == 0);
}

CASE(a_packer_may_drop_the_fraction_of_a_time)
{
    write_append("drop");
    write_file("drop/x.csv", "id\n1\n");
    set_time("drop/x.csv", 300);
    load(1);
    remove_file("drop/x.csv");
    write_packed("drop/x.csv.bz2", "id\n1\n");
    set_time("drop/x.csv.bz2", 0);
    load(2);
    expect_rows(IDS, "1");
}

CASE(files_of_two_names_in_two_archives_are_two_deliveries)
{
    write_append("drop");
    write_zip("drop/a.zip", {"north.csv", "id\n1\n", LAST_YEAR - 60});
    set_time("drop/a.zip", 0);
    write_zip("drop/b.zip", {"south.csv", "id\n1\n", LAST_YEAR - 60}, {"old/north.csv", "id\n1\n", LAST_YEAR - 60});
    load(1);
    expect_rows(IDS, "1\n1");
}

CASE(a_known_archive_is_opened_only_to_be_read_again)
{
    write_job("<table name='T' mode='merge'><files path='a.zip'/><key name='id'/></table>");
    write_zip("a.zip", PACKED("x.csv", "id,city\n1,York\n"), PACKED("y.csv", "id,city\n2,Hull\n"));
    g_usleep(50 * G_TIME_SPAN_MILLISECOND); /* until its time is trusted */
    load(1);
    case_setenv("TMPDIR", case_path("nowhere"));
    load(2);
    case_setenv("TMPDIR", case_path("."));
    edit_file("job.xml", "</table>", "<column name='city'/></table>");
    load(3);
    load_with(4, "--full");
    expect_step("T", "read=2");
    expect_rows("SELECT id, city FROM T", "1 | York\n2 | Hull");
}

CASE(a_snapshot_is_dated_by_its_own_name_or_its_archives)
{
    write_job("<dimension name='D' scd='2'><files path='drop' as-of='c_%Y-%m-%d.csv'/><key name='id'/><column "
              "name='city'/></dimension>");
    write_zip("drop/old.zip", PACKED("c_2024-01-02.csv", "id,city\n1,Hull\n"),
              PACKED("c_2024-01-01.csv", "id,city\n1,York\n"));
    load(2);
    remove_file("drop/old.zip");
    edit_file("job.xml", "%d.csv", "%d.zip");
    write_zip("drop/c_2024-01-03.zip", PACKED("a.csv", "id,city\n1,York\n"), PACKED("b.csv", "id,city\n2,Ely\n"));
    load(3);
    expect_rows("SELECT id, city, EndDate FROM D",
                "1 | York | 2024-01-02\n1 | Hull | 2024-01-03\n1 | York | NULL\n2 | Ely | NULL");
}

CASE(commit_markers_count_within_an_archive)
{
    write_append("a.zip");
    write_zip("a.zip", PACKED("out/_committed_1", "{\"added\": [\"part-0-tid-1.csv\"]}"), PACKED("out/_started_2", ""),
              PACKED("out/part-0-tid-1.csv", "id\n1\n"), PACKED("out/part-0-tid-2.csv", "id\n2\n"),
              PACKED("new/_temporary/0/part-1.csv", "id\n3\n"), PACKED("new/part-0.csv", "id\n4\n"));
    load(1);
    expect_message("a.zip/out/_started_2 | a.zip/new/_temporary");
    load(2);
    expect_rows(IDS, "1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
