/* What `check` refuses of chains, derived columns, durable keys, labels and views. */
#include "tests/support/accounts.h"

#define TYPE_2 CUSTOMER("scd='2'", "")
#define DURABLE CUSTOMER("scd='2' durable='CustomerId'", "")
#define OWNER_WITH(attributes) "<lookup name='CustomerKey' dimension='Customer' from='id' " attributes "/>"
#define THROUGH(path, attributes) TRADE("", "<lookup name='Behind' through='" path "' " attributes "/>")

CASE(each_pair_that_cannot_work_is_refused_with_its_line_and_reason)
{
    static const char *const refusals[][2] = {
        {CUSTOMER("scd='2'", "<lookup name='A' dimension='Account' from='no'/>") ACCOUNT("", OWNER),
         "job.xml:4 | cycle"},
        {CUSTOMER("scd='2'", "<lookup name='Parent' dimension='Customer' from='id'/>"),
         "job.xml:3 | Customer would look itself up | business key in a <column>"},
        {CUSTOMER("scd='2' after='Customer'", ""), "job.xml:3 | Customer would wait for itself"},
        {CUSTOMER("scd='1'", "<lookup name='A' dimension='Account' from='no'/>") ACCOUNT("", ""),
         "job.xml:3 | type 1 dimension has no time"},
        {TYPE_2 ACCOUNT("", OWNER_WITH("history='overwrite'")), "job.xml:4 | history=\"overwrite\" | durable"},
        {TYPE_2 ACCOUNT("", OWNER "<column name='note' history='update'/>"),
         "job.xml:4 | history=\"update\" | splits a version"},
        {TYPE_2 ACCOUNT("", OWNER) THROUGH("AccountKey", ""), "job.xml:5 | must go on to a lookup of Account"},
        {TYPE_2 ACCOUNT("", OWNER) THROUGH("AccountKey.CustomrKey", ""), "job.xml:5 | Did you mean \"CustomerKey\""},
        {TYPE_2 ACCOUNT("", OWNER) THROUGH("AccountKey.kind", ""), "job.xml:5 | a path of lookups"},
        {TYPE_2 ACCOUNT("", OWNER) THROUGH("Behind.CustomerKey", ""), "job.xml:5 | a path of lookups"},
        {TYPE_2 ACCOUNT("", OWNER) THROUGH("AccountKey.CustomerKey", "from='id'"),
         "job.xml:5 | from | does not go with \"through\""},
        {TYPE_2 ACCOUNT("", "<lookup name='K' through='A.B'/>"), "job.xml:4 | through"},
        {TYPE_2 SALES("", "<lookup name='K'/>"), "job.xml:4 | \"dimension\", or else \"through\""},
        {TYPE_2 ACCOUNT("", OWNER_WITH("durable='true'")), "job.xml:4 | Customer has no durable key"},
        {DURABLE ACCOUNT("", OWNER_WITH("durable='true' foreign-key='true'")),
         "job.xml:4 | foreign-key does not go with"},
        {DURABLE SALES("", "<lookup name='K' dimension='Customer' from='id' durable='true' at='sold'/>"),
         "job.xml:4 | same key at any time"},
        {CUSTOMER("scd='1' durable='Id2'", ""), "job.xml:3 | durable | scd=\"2\""},
        {CUSTOMER("scd='1' resolution='day'", ""), "job.xml:3 | resolution | scd=\"2\""},
        {CUSTOMER("scd='1' current-view='V'", ""), "job.xml:3 | current-view | scd=\"2\""},
        {CUSTOMER("scd='2' resolution='hour'", ""), "job.xml:3 | resolution | day"},
        {"<dimension name='D' scd='2' resolution='day'><files name='a' path='a'/><files name='b' path='b' "
         "timezone='Europe/Oslo'/><key name='k'/></dimension>",
         "job.xml:3 | one midnight"},
        {CUSTOMER("scd='2'", "<column name='p' previous='ctiy'/>"), "job.xml:3 | Did you mean \"city\""},
        {CUSTOMER("scd='2'", "<column name='p' previous='id'/>"), "job.xml:3 | must name a <column>"},
        {CUSTOMER("scd='2'", "<column name='p' previous='p'/>"), "job.xml:3 | must name a <column>"},
        {CUSTOMER("scd='2'", "<column name='p' previous='city' type='date'/>"),
         "job.xml:3 | type | does not go with \"previous\""},
        {CUSTOMER("scd='2'", "<column name='n' history='overwrite'/><column name='p' previous='n'/>"),
         "job.xml:3 | leaves no earlier value"},
        {CUSTOMER("scd='1'", "<column name='n' history='fixed'/><column name='p' previous='n'/>"),
         "job.xml:3 | always be NULL"},
        {CUSTOMER("scd='1'", "<column name='n' type='integer' unknown='Unknown'/>"),
         "job.xml:3 | does not fit | integer"},
        {CUSTOMER("scd='2' current-view='Sales'", "") SALES("", ""), "job.xml:3 | also the name of a step"},
        {DURABLE ACCOUNT("", OWNER_WITH("durable='true'")) "<aggregate name='A' from='Account'><group name='c' "
                                                           "from='CustomerKey.city'/></aggregate>",
         "job.xml:5 | goes on from a durable key"},
        {"<view name='V'/>", "job.xml:3 | has no query"},
        {"<view name='V'><sql>SELECT * FROM W</sql></view><view name='W'><sql>SELECT * FROM V</sql></view>",
         "job.xml:3 | cycle"},
        {TYPE_2 "<view name='V'><sql>SELECT * FROM staging.Customer</sql></view>", "job.xml:4 | in staging"},
        {"<view name='V'><sql>SELECT 1</sql></view><aggregate name='A' from='V'><measure name='n' "
         "function='count'/></aggregate>",
         "job.xml:3 | not a dimension, fact or table"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        write_job(refusals[i][0]);
        starload(2, "check job.xml");
        expect_message(refusals[i][1]);
    }
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
