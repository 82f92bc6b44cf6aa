<job name="every-feature">
  <warehouse url="sqlite:warehouse.db" keep="100 runs"/>
  <connection name="shop" odbc="Driver=SQLite3;Database=${job_dir}/source.db"/>

  <calendar name="Day" from="2024-01-01" to="2024-01-03" fiscal-start="7"/>
  <dimension name="Channel" scd="1"><key name="channel" default="shop"/></dimension>

  <dimension name="Product" scd="1">
    <feed connection="shop" table="products"/>
    <key name="code" case="lower"/>
    <column name="label" unknown="(none)"/>
    <column name="OldLabel" previous="label"/>
  </dimension>

  <dimension name="Customer" scd="2" missing="close" current="IsCurrent" open-end="9999-12-31" first-start="1900-01-01"
             durable="CustomerId" current-view="CustomerNow" max-changed="100%" description="Those who buy">
    <initial surrogate="sk" start="from" end="to"><files path="in/old_customers.csv"/></initial>
    <files path="in/customers_*.csv" as-of="customers_%Y-%m-%d.csv"/>
    <key name="id"/>
    <column name="city" personal="true"/>
    <column name="OldCity" previous="city"/>
    <column name="name" history="overwrite" personal="true"/>
    <column name="phone" history="update"/>
    <lookup name="JoinedKey" dimension="Day" from="joined" history="fixed"/>
    <columns/>
  </dimension>

  <dimension name="Account" scd="2" first-start="1900-01-01">
    <files path="in/accounts_*.csv"/>
    <changes at="stamp" order="seq" op="op" delete="D" nulls="keep" until="ends"/>
    <key name="account" type="uuid"/>
    <column name="tier"/>
    <lookup name="CustomerKey" dimension="Customer"/>
  </dimension>

  <dimension name="Clerk" scd="2" resolution="day" missing="close">
    <query connection="shop" watermark="modified" overlap="0">SELECT * FROM clerks</query>
    <present><query connection="shop">SELECT clerk FROM clerks</query></present>
    <key name="clerk"/>
    <column name="post" was="desk" from="desk"/>
  </dimension>

  <fact name="Sales" at="sold" max-rejects="1">
    <initial watermark="0"><files path="in/old_sales.csv"/></initial>
    <query connection="shop" watermark="modified" overlap="0">SELECT * FROM sales</query>
    <reject cause="nothing was sold">amount = 0</reject>
    <key name="sale" type="integer"/>
    <column name="sold" type="timestamp"/>
    <column name="amount" type="decimal(9,2)"/>
    <column name="doubled" type="decimal(9,2)" value="amount * 2"/>
    <lookup name="AccountKey" dimension="Account"/>
    <lookup name="CustomerKey" through="AccountKey.CustomerKey" foreign-key="true"/>
    <lookup name="PayerId" dimension="Customer" from="payer" durable="true"/>
    <lookup name="ClerkKey" dimension="Clerk"/>
    <lookup name="ProductKey" dimension="Product" max-unknown="50%"/>
    <lookup name="ChannelKey" dimension="Channel"/>
    <lookup name="DayKey" dimension="Day" from="sold"/>
    <check name="refunds" severity="warn">SELECT sale FROM Sales WHERE amount &lt; 0</check>
  </fact>

  <fact name="Stock" missing="delete" scope="depot = 'north'" max-missing="100%">
    <query name="north" connection="shop">SELECT * FROM stock WHERE depot = 'north'</query>
    <query name="south" connection="shop">SELECT * FROM stock WHERE depot = 'south'</query>
    <cleanse>DELETE FROM staging.Stock WHERE units &lt; 0</cleanse>
    <key name="depot"/>
    <key name="code"/>
    <column name="units" type="decimal(21,2)"/>
  </fact>

  <table name="Visits" mode="append" changed="replace"><files path="in/visits_*.csv"/></table>
  <table name="Prices"><files path="in/prices.json"/><column name="code"/><column name="terms" type="json"/></table>
  <table name="Notes" mode="merge" adopt="true"><files path="in/notes_*.csv"/><key name="note" type="integer"/><columns/></table>
  <stage name="Labels"><query connection="shop">SELECT code, label FROM products</query></stage>
  <table name="Catalogue" mode="merge"><sql>SELECT * FROM staging.Labels</sql><key name="code"/><column name="label"/></table>
  <view name="Large"><sql>SELECT sale, amount FROM Sales WHERE amount > 20</sql></view>

  <aggregate name="ByCity" from="Sales">
    <group name="city" from="CustomerKey.city"/>
    <measure name="sales" function="count"/>
    <measure name="revenue" function="sum" of="amount"/>
  </aggregate>
</job>
