<job name="trino-bench">
  <warehouse url="${warehouse}/bench" staging="bench_staging"/>

  <!-- The tpch connector makes these rows up as they are read. On night 2, one customer in twenty has moved. -->
  <dimension name="dim_customer" scd="2" surrogate="customer_key" missing="close" first-start="1900-01-01">
    <sql>
      SELECT custkey, name, phone, mktsegment, nationkey,
             CASE WHEN ${night} = 2 AND custkey % 20 = 0 THEN reverse(address) || '.' ELSE address END AS address
      FROM tpch.sf7.customer WHERE custkey &lt;= 1000000
    </sql>
    <key name="custkey" type="integer"/>
    <column name="name"/><column name="address"/><column name="phone"/><column name="mktsegment"/>
    <column name="nationkey" type="integer"/>
  </dimension>

  <!-- Sales fall on both sides of night 2, and one in a thousand names a customer who is not known yet. -->
  <fact name="fact_sales" at="sold_on">
    <sql>
      SELECT orderkey, CAST(totalprice AS decimal(12,2)) AS amount,
             date_add('day', orderkey % 2, DATE '2024-01-01') AS sold_on,
             CASE WHEN orderkey % 1000 = 1 THEN 1000000 + custkey ELSE 1 + orderkey * 7 % 1000000 END AS custkey
      FROM tpch.sf2.orders
    </sql>
    <key name="orderkey" type="integer"/>
    <column name="sold_on" type="date"/><column name="amount" type="decimal(12,2)"/>
    <lookup name="customer_key" dimension="dim_customer" from="custkey"/>
  </fact>
</job>
