<job name="every-kind">
  <warehouse url="sqlite:warehouse.db"/>
  <connection name="shop" odbc="Driver=SQLite3;Database=${job_dir}/source.db"/>

  <calendar name="Day" from="2024-01-01" to="2024-01-03" fiscal-start="7"/>
  <dimension name="Channel" scd="1"><key name="channel" default="shop"/></dimension>

  <dimension name="Product" scd="1">
    <feed connection="shop" table="products"/>
    <key name="code"/>
    <column name="label"/>
  </dimension>

  <dimension name="Customer" scd="2" missing="close" current="IsCurrent" open-end="9999-12-31" first-start="1900-01-01">
    <files path="in/customers_*.csv" as-of="customers_%Y-%m-%d.csv"/>
    <key name="id"/>
    <column name="city"/>
    <column name="name" history="overwrite"/>
    <column name="phone" history="update"/>
    <lookup name="JoinedKey" dimension="Day" from="joined" history="fixed"/>
  </dimension>

  <dimension name="Clerk" scd="2">
    <files path="in/clerks_*.csv"/>
    <changes at="stamp" order="seq" op="op" delete="D"/>
    <key name="clerk"/>
    <column name="desk"/>
  </dimension>

  <fact name="Sales" at="sold" max-rejects="1">
    <query connection="shop" watermark="modified" overlap="0">SELECT * FROM sales</query>
    <key name="sale" type="integer"/>
    <column name="sold" type="timestamp"/>
    <column name="amount" type="decimal(9,2)"/>
    <lookup name="CustomerKey" dimension="Customer"/>
    <lookup name="ClerkKey" dimension="Clerk"/>
    <lookup name="ProductKey" dimension="Product"/>
    <lookup name="ChannelKey" dimension="Channel"/>
    <lookup name="DayKey" dimension="Day" from="sold"/>
  </fact>

  <fact name="Stock">
    <files path="in/stock_*.csv"/>
    <changes at="stamp" op="op" delete="D"/>
    <key name="code"/>
    <column name="units" type="integer"/>
  </fact>

  <table name="Visits" mode="append" changed="replace"><files path="in/visits_*.csv"/></table>
  <stage name="Labels"><query connection="shop">SELECT code, label FROM products</query></stage>
  <table name="Catalogue" mode="merge"><sql>SELECT * FROM staging.Labels</sql><key name="code"/><column name="label"/></table>

  <aggregate name="ByCity" from="Sales">
    <group name="city" from="CustomerKey.city"/>
    <measure name="sales" function="count"/>
    <measure name="revenue" function="sum" of="amount"/>
  </aggregate>
</job>
