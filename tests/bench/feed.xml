<job name="feed">
  <warehouse url="sqlite:${data}/dw.db"/>
  <dimension name="dim_customer" scd="2" surrogate="customer_key">
    <files path="${data}/events/*.csv"/>
    <changes at="changed_at"/>
    <key name="customer_id"/>
    <column name="first_name"/><column name="last_name"/><column name="email"/><column name="phone"/>
    <column name="street"/><column name="city"/><column name="region"/><column name="postal_code"/>
    <column name="country"/><column name="segment"/>
  </dimension>
  <fact name="fact_sales" at="sold_at">
    <files path="${data}/sales.csv"/>
    <key name="order_no" type="integer"/><key name="line_no" type="integer"/>
    <column name="sold_at" type="timestamp"/>
    <column name="quantity" type="integer"/><column name="amount" type="decimal(12,2)"/>
    <lookup name="customer_key" dimension="dim_customer" from="customer_id"/>
  </fact>
  <aggregate name="sales_by_segment" from="fact_sales">
    <group name="country" from="customer_key.country"/><group name="segment" from="customer_key.segment"/>
    <measure name="lines" function="count"/><measure name="revenue" function="sum" of="amount"/>
  </aggregate>
</job>
