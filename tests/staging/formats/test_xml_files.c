/* Reading XML. */
#include "tests/support/bytes.h"

#define ORDERS "<column name='id' from='@id'/><column name='city' from='Buyer/City' optional='true'/>"

static void write_table(const char *xml, const char *attributes, const char *columns)
{
    write_file("a.xml", xml);
    write_job(text("<table name='T'><files path='a.xml' %s/>%s</table>", attributes, columns));
}

CASE(paths_ignore_prefixes_and_case_and_what_is_absent_is_null)
{
    write_table(
        "<x:Orders xmlns:x='urn:a' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'><Head id='0'><Order "
        "id='0'/></Head>"
        "<x:Order x:id='007'><buyer><y:CITY>York</y:CITY></buyer><City>no</City></x:Order>"
        "<Order id='2'/><Order id='3'><Buyer><City/></Buyer></Order><Order id=''><Buyer xsi:nil='true'/></Order>"
        "</x:Orders>",
        "root='/s:orders/s:order'", ORDERS);
    load(1);
    expect_rows("SELECT id, city FROM T", "007 | York\n2 | NULL\n3 | NULL\nNULL | NULL");
}

CASE(text_stays_text_but_for_its_layout)
{
    write_table("\xef\xbb\xbf<a><b id='&lt;&amp;&#233;'> x &amp; y </b>\r\n<b id='2'>\r\n  <![CDATA[<1>]]>\r\n</b>"
                "<b id='3'>one\n<!-- c -->two <i>three</i><?p?></b></a>",
                "", "<column name='id' from='@id'/><column name='v' from='.'/>");
    load(1);
    expect_rows("SELECT id, v FROM T", "<&é | ' x & y '\n2 | <1>\n3 | one\\ntwo three");
}

CASE(a_step_without_columns_takes_every_path_with_its_type)
{
    write_table("<a><b id='1'><buyer/><price cur='EUR'>1.50</price></b>"
                "<b id='2'><buyer><city>York</city></buyer><day>2024-01-05</day><price>10</price></b></a>",
                "", "");
    load(1);
    starload(0, "query job.xml --json 'SELECT * FROM T'");
    expect_printed_rows("@id, price/@cur, price, buyer/city, day",
                        "1 | EUR | 1.5 | NULL | NULL\n2 | NULL | 10 | York | 2024-01-05");
}

CASE(a_list_or_a_parent_is_a_bad_row_only_if_it_is_read)
{
    const char *xml =
        text("<a>%s<b id='1'>%s</b>\n<b id='2'><Buyer><City>York</City></Buyer><Buyer><City>Ely</City></Buyer></b>\n"
             "<b id='3'><Buyer><City><Name>Rye</Name></City></Buyer></b></a>",
             repeated("\n", 70000), repeated("<Tag>x</Tag>", 5000));
    write_file("a.xml", xml);
    write_job("<table name='T' max-rejects='2'><files path='a.xml'/>" ORDERS
              "<cleanse>DELETE FROM staging.T WHERE \"@id\" = 'x'</cleanse></table>");
    load(1);
    expect_rows("SELECT id FROM T", "1");
    starload(0, "rejects job.xml");
    expect_output("a.xml:70002 | more than once | a.xml:70003 | holds other elements");
    write_table(xml, "", "");
    load_fails(2, "a.xml:70001 | Tag");
}

CASE(a_wrong_root_or_path_never_passes_for_no_rows)
{
    const char *xml = "<Export><Head/><Orders><Order id='1'/><Order id='2'/></Orders></Export>";
    const char *const roots[][2] = {{"root='Orders/Order'", "perhaps \"Export/Orders/Order\""},
                                    {"root='Export/Orders/Ordr'", "no element at root"},
                                    {"root='Export/Order'", "no element at root"},
                                    {"root='Export/Orders'", "no row has \"@id\""},
                                    {"", "<Head> and <Orders> | root="}};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        write_table(xml, roots[i][0], ORDERS);
        load_fails(1, roots[i][1]);
        edit_file("job.xml", "name='T'", "name='T' mode='append'");
        load_fails(1, roots[i][1]);
    }
    write_table("<Export><Head>2024</Head></Export>", "root='Export/Order'", ORDERS);
    load_fails(1, "no element at root");
    edit_file("job.xml", "name='T'", "name='Added' mode='append'");
    const char *const no_headings[] = {"<Error>down</Error>", "<Row no='1'/><Row no='2'/>", "<![CDATA[<Order/>]]>"};
    for (size_t i = 0; i < G_N_ELEMENTS(no_headings); i++) {
        write_file("a.xml", text("<Export>%s</Export>", no_headings[i]));
        load_fails(1, "no element at root");
    }
    write_file("a.xml", "<Export><Head>2024</Head></Export>");
    load(1);
    write_table("<Error>Access denied</Error>", "", ORDERS);
    load_fails(1, "a.xml holds text");
    write_table(xml, "root='Export/Orders/Order'", ORDERS "<column name='other' from='@x:id' optional='true'/>");
    load_fails(1, "\"@id\" and \"@x:id\" are one path");
    write_table(xml, "root='Export/Orders/Order'", ORDERS "<column name='other' from='../@id' optional='true'/>");
    load_fails(1, "../@id | above the row");
    write_table("<Export><Head/><Orders/></Export>", "root='Export/Orders/Order'", ORDERS);
    load(2);
    expect_rows("SELECT id FROM T", "");
}

CASE(no_dtd_or_entity_is_loaded)
{
    write_file("secret.txt", "hunter2");
    write_file("a.dtd", "<!ENTITY e 'hunter2'>");
    const char *const documents[] = {"<!DOCTYPE a [<!ENTITY e 'hunter2'>]>\n<a><b id='&e;'/></a>",
                                     "<!DOCTYPE a [<!ENTITY e 'hunter2'>]>\n<a><b id='1'>&e;</b></a>",
                                     "<!DOCTYPE a [<!ENTITY e SYSTEM 'secret.txt'>]>\n<a><b id='1'>&e;</b></a>",
                                     "<!DOCTYPE a SYSTEM 'a.dtd'>\n<a><b id='1'>&e;</b></a>",
                                     "<!DOCTYPE a SYSTEM 'a.dtd'>\n<a><b id='x&e;'/></a>",
                                     "<!DOCTYPE a [<!ENTITY % p SYSTEM 'a.dtd'>\n%p;]><a><b id='1'>&e;</b></a>"};
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        write_table(documents[i], "", "");
        load_fails(1, "a.xml:2 | entity");
        expect_unsaid("hunter2");
    }
    write_table("<!DOCTYPE a SYSTEM 'nowhere.dtd' [<!ATTLIST b id CDATA 'x'><!ENTITY e 'x'>]><a><b id='1'/><b/></a>",
                "", ORDERS);
    load(1);
    expect_rows("SELECT id FROM T", "1\nNULL");
}

CASE(malformed_xml_fails_the_step_and_is_not_cited)
{
    const char *const documents[][2] = {{"<a>\n<b id='1'/>\n<b id='2'>", "a.xml:3 | whole copy"},
                                        {"<a>\n<b id='1'/><b id='hunter2", "a.xml:2 | whole copy"},
                                        {"", "a.xml:1 | whole copy"},
                                        {"<a><b id='1'>\nx &hunter2 y;</b></a>", "a.xml:2 | &amp;"},
                                        {"<a><b id='1'>\nSmith & Sons</b></a>", "a.xml:2 | &amp;"},
                                        {"<a><b id='1'>\n</a></b>", "a.xml:2 | close each"},
                                        {"<a><b id='1'/></a>\n<a><b id='2'/></a>", "a.xml:2 | of its own"},
                                        {"<a>\n<b id='hunter2\xe5 x'/></a>", "a.xml:2 | encoding="},
                                        {"<a>\n<b id='1'>hunter2\xe5 x</b></a>", "a.xml:2 | encoding="}};
    write_job("<table name='T' max-rejects='100%'><files path='a.xml'/>" ORDERS "</table>");
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        write_file("a.xml", documents[i][0]);
        load_fails(1, documents[i][1]);
        expect_unsaid("hunter2");
    }
}

CASE(the_encoding_is_the_declared_one_unless_the_job_names_it)
{
    const char *const forms[][3] = {{"UTF-16", "UTF-16", ""},
                                    {"windows-1252", "windows-1252", ""},
                                    {"windows-1252", "UTF-8", "encoding='windows-1252'"},
                                    {"UTF-8", "UTF-16", "encoding='UTF-8'"},
                                    {"UTF-8", "ISO-8859-1", "encoding='UTF-8'"},
                                    {"UTF-16", "UTF-16", "encoding='UTF-16'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        write_table("", forms[i][2], ORDERS);
        write_encoded("a.xml", forms[i][0],
                      text("<?xml version='1.0' encoding='%s'?><a><b id='ø€%zu'/></a>", forms[i][1], i));
        load(1);
        expect_rows("SELECT id FROM T", text("ø€%zu", i));
    }
    write_table("<?xml version='1.0' encoding='windows-1252'?><a><b id='1'/><b id='\x81'/></a>", "", ORDERS);
    load_fails(2, "a.xml | encoding");
}

CASE(in_a_feed_an_absent_element_may_mean_as_before)
{
    write_file("a.xml", "<a xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'>"
                        "<b id='1' at='2024-01-01'><Buyer><City>York</City></Buyer></b><b id='1' at='2024-01-02'/>"
                        "<b id='2' at='2024-01-01'><Buyer><City>Ely</City></Buyer></b><b id='2' at='2024-01-02'><Buyer "
                        "xsi:nil='1'/></b></a>");
    write_job("<dimension name='D' scd='1'><files path='a.xml'/><changes at='@at' nulls='absent'/>"
              "<key name='id' from='@id'/><column name='city' from='Buyer/City'/></dimension>");
    load(3);
    expect_rows("SELECT id, city FROM D", "1 | York\n2 | NULL");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
