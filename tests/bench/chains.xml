<job name="chains">
  <warehouse url="sqlite:dw.db"/>
  <dimension name="customer" scd="2" surrogate="customer_key">
    <files path="${data}/customers*.csv"/>
    <key name="customer_id"/><column name="name"/><column name="city"/>
  </dimension>
  <dimension name="account" scd="2" surrogate="account_key">
    <files path="${data}/accounts*.csv"/>
    <key name="account_id"/><column name="kind"/><column name="branch"/>
    <lookup name="customer_key" dimension="customer" from="customer_id"/>
  </dimension>
  <fact name="trade" at="traded">
    <files path="${data}/trades.csv"/>
    <key name="trade_id" type="integer"/><column name="traded" type="timestamp"/>
    <column name="amount" type="decimal(12,2)"/>
    <lookup name="account_key" dimension="account" from="account_id"/>
    <lookup name="customer_key" through="account_key.customer_key"/>
  </fact>
</job>
