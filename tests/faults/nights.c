#include "tests/faults/nights.h"

#include "tests/support/archives.h"

/* A file's time is trusted once it is this old. Until then the ledger makes other calls. */
enum { SETTLING_MILLISECONDS = 50 };

static void write_steps(int last_day, const char *new_column, const char *new_step)
{
    write_job(text(
        SOURCE
        "<calendar name='Days' from='2024-01-01' to='2024-01-%02d'/>\n"
        "<dimension name='Offer' scd='1' missing='close'><files path='offers.csv'/>"
        "<key name='offer'/><column name='rate' type='decimal(4,2)'/></dimension>\n"
        "<dimension name='Customer' scd='2' missing='close' durable='CustomerId' current-view='Latest'>"
        "<query connection='source'>SELECT * FROM customer</query>"
        "<cleanse>UPDATE staging.Customer SET city = NULL WHERE city = 'n/a'</cleanse>"
        "<key name='id'/><column name='city'/><column name='name' history='overwrite'/>%s</dimension>\n"
        "<dimension name='Product' scd='2'><files path='products*.csv'/><changes at='at' op='op' delete='D' "
        "unchanged='same'/>"
        "<key name='product'/><column name='colour'/></dimension>\n"
        "<dimension name='Shop' scd='1'><feed connection='source' table='shop'/>"
        "<key name='shop'/><column name='town'/></dimension>\n"
        "<dimension name='Card' scd='2' resolution='day'><files path='cards.csv'/><changes at='at'/><key name='card'/>"
        "<column name='level' unknown='none'/><column name='before' previous='level'/>"
        "<lookup name='CustomerKey' dimension='Customer' from='id' foreign-key='true'/></dimension>\n"
        "<view name='Cards'><sql>SELECT l.* FROM Latest l JOIN Card c ON c.card = l.id</sql></view>\n"
        "<fact name='Sales' at='sold' max-rejects='1'>"
        "<query connection='source' watermark='version'>SELECT * FROM sale</query>"
        "<key name='sale' type='integer'/><column name='sold' type='date'/>"
        "<column name='amount' type='decimal(8,2)'/>"
        "<lookup name='CustomerKey' dimension='Customer' from='id'/>"
        "<lookup name='CardKey' dimension='Card' from='id'/><lookup name='HolderKey' through='CardKey.CustomerKey'/>"
        "<lookup name='ProductKey' dimension='Product' from='product'/>"
        "<lookup name='OfferKey' dimension='Offer' from='offer'/>"
        "<lookup name='DateKey' dimension='Days' from='sold'/></fact>\n"
        "<table name='Visits' mode='append'><files path='visits*' changed='replace'/></table>\n"
        "<table name='Stock' mode='merge' missing='delete'><files path='stock.jsonl'/>"
        "<key name='product'/><column name='pieces' type='integer'/></table>\n"
        "<aggregate name='ByColour' from='Sales'><group name='colour' from='ProductKey.colour'/>"
        "<measure name='revenue' function='sum' of='amount'/></aggregate>\n"
        "<stage name='Rates'><files path='rates.xlsx'/></stage>\n"
        "<table name='Prices'><sql>SELECT * FROM staging.Rates</sql></table>\n"
        "<fact name='Orders' missing='delete' scope='number > 0' min-rows='1' max-changed='50%%' max-rejects='1'>"
        "<files name='web' path='orders*.csv'/>"
        "<query name='till' connection='source' watermark='version'>SELECT sale, amount, version FROM sale WHERE sale "
        "= 1</query>"
        "<present><files path='open.xml'/></present><reject cause='free'>amount = '0'</reject>"
        "<key name='number' from='sale' type='integer'/><column name='origin' value=\"starload_source || amount\"/>"
        "<check name='few'>SELECT number FROM Orders WHERE number > 99</check></fact>\n%s",
        last_day, new_column, new_step));
    g_usleep(SETTLING_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
}

void prepare_first_night(void)
{
    source_sql("CREATE TABLE customer (id, city, name, phone);"
               "INSERT INTO customer VALUES ('ann', 'Leeds', 'Ann', '1'), ('bob', 'York', 'Bob', '2'),"
               "  ('cy', 'Bath', 'Cy', '3');"
               "CREATE TABLE shop (shop TEXT PRIMARY KEY, town TEXT);"
               "INSERT INTO shop VALUES ('north', 'Leeds'), ('south', 'Bath');"
               "CREATE TABLE sale (sale, sold, amount, id, product, offer, version);"
               "INSERT INTO sale VALUES (1, '2024-01-01', '10', 'ann', 'bell', 'spring', 1),"
               "  (2, '2024-01-05', '20', 'ann', 'bell', 'spring', 2),"
               "  (3, '2024-01-01', '30', 'dee', 'pump', 'spring', 3)");
    write_file("offers.csv", "offer,rate\nspring,0.1\nsummer,0.2\nautumn,0.3\n");
    write_file("products1.csv",
               "product,at,op,colour\nbell,2023-12-01,I,red\nbell,2024-01-09,U,red\nbell,2024-01-10,U,same\n"
               "pump,2023-12-01,I,black\n");
    write_file("cards.csv", "card,id,at,level\nann,ann,2023-12-01 09:00,blue\nann,ann,2023-12-09 09:00,gold\n");
    write_file("visits1.csv", "page,hits\nhome,1\n");
    write_file("stock.jsonl", "{\"product\":\"bell\",\"pieces\":1}\n{\"product\":\"pump\",\"pieces\":2}\n"
                              "{\"product\":\"lock\",\"pieces\":3}\n");
    write_sheet("rates.xlsx", "currency,rate,bank\nEUR,1,ECB\n");
    write_file("orders1.csv", "sale,amount\n7,1\n8,1\n");
    write_file("open.xml", "<open><o><sale>1</sale></o><o><sale>7</sale></o><o><sale>8</sale></o></open>");
    write_steps(5, "", "");
    starload(0, "capture job.xml source shop");
}

void prepare_second_night(void)
{
    source_sql("UPDATE customer SET city = 'Hull', name = 'Anne' WHERE id = 'ann';"
               "UPDATE customer SET id = 'dee', city = 'n/a' WHERE id = 'cy';"
               "REPLACE INTO shop VALUES ('north', 'Hull'); DELETE FROM shop WHERE shop = 'south';"
               "UPDATE sale SET amount = '11', version = 4 WHERE sale = 1;"
               "INSERT INTO sale VALUES (4, '2024-02-01', '40', 'eve', 'lamp', NULL, 5),"
               "  (5, '2024-01-02', 'much', 'bob', 'bell', 'spring', 6)");
    write_file("offers.csv", "offer,rate\nspring,0.15\nsummer,0.2\nwinter,0.4\n");
    write_file("products2.csv", "product,at,op,colour\nbell,2024-01-03,U,blue\npump,2024-01-02,D,\n");
    write_file("visits1.csv", "page,hits\nhome,2\n");
    write_zip("visits2.zip", PACKED("cart.csv", "page,hits\ncart,3\n"));
    write_file("stock.jsonl", "{\"product\":\"bell\",\"pieces\":4}\n{\"product\":\"pump\",\"pieces\":2}\n"
                              "{\"product\":\"lamp\",\"pieces\":5}\n");
    write_sheet("rates.xlsx", "currency,rate\nEUR,1.5\nNOK,0.125\n");
    write_file("orders2.csv", "sale,amount\n9,1\n10,0\n");
    write_file("open.xml", "<open><o><sale>1</sale></o><o><sale>8</sale></o><o><sale>9</sale></o></open>");
    write_steps(6, "<column name='phone'/>",
                "<aggregate name='ByCity' from='Sales'><group name='city' from='CustomerKey.city'/>"
                "<measure name='sales' function='count'/></aggregate>");
}

void load_two_nights(void)
{
    prepare_first_night();
    load(1);
    prepare_second_night();
    load(2);
}

void expect_a_busy_night(void)
{
    expect_step("Days", "inserted=1");
    expect_step("Offer", "inserted=1 updated=1 deleted=1");
    expect_step("Customer", "inserted=1 expired=2 repointed=1");
    expect_step("Product", "inserted=2 repointed=1");
    expect_step("Shop", "updated=1 deleted=1");
    expect_step("Sales", "inserted=1 updated=1 late=3 rejected=1");
    expect_step("Visits", "inserted=2 deleted=1");
    expect_step("Stock", "inserted=1 updated=1 deleted=1");
    expect_step("ByColour", "inserted=2 updated=1");
    expect_step("Prices", "inserted=2");
    expect_step("Orders", "inserted=1 updated=1 deleted=1 rejected=1");
    expect_step("ByCity", "inserted=3");
}
