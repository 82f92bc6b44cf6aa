
  <calendar name="DimDate" from="2024-03-01" to="2024-03-31"/>

  <!-- Type 1: one row for each product, overwritten when it changes. -->
  <dimension name="DimProduct" scd="1" surrogate="ProductKey">
    <files path="data/products.csv"/>
    <key name="Sku"/>
    <column name="Name"/>
    <column name="Category"/>
  </dimension>

  <!-- Type 2: a new version when a customer moves. Each file says what was true on the day in its name.
       If over half of the customers change at once, the file is probably wrong, and the step fails. -->
  <dimension name="DimCustomer" scd="2" surrogate="CustomerKey" max-changed="50%"
             description="Customers, and where they lived when">
    <files path="data/customers_*.csv" as-of="customers_%Y-%m-%d.csv"/>
    <key name="Account"/>
    <column name="Name" history="overwrite" description="The latest spelling"/>
    <column name="City"/>
  </dimension>

  <!-- Each sale points at the version of its customer that was valid when it was made. -->
  <fact name="FactSales" at="Ordered" description="One row for each order">
    <files path="data/sales_*.csv"/>
    <key name="OrderNumber" from="order_no" type="integer"/>
    <column name="Ordered" type="timestamp"/>
    <column name="Amount" type="decimal(12,2)" description="In euros, before tax"/>
    <lookup name="CustomerKey" dimension="DimCustomer" from="account"/>
    <lookup name="ProductKey" dimension="DimProduct" from="sku"/>
    <lookup name="DateKey" dimension="DimDate" from="ordered"/>
    <!-- It runs before the commit. If it finds a row, none of tonight's sales is published. -->
    <check name="no negative amount">SELECT OrderNumber, Amount FROM FactSales WHERE Amount &lt; 0</check>
  </fact>

  <aggregate name="SalesByCity" from="FactSales">
    <group name="City" from="CustomerKey.City"/>
    <measure name="Orders" function="count"/>
    <measure name="Revenue" function="sum" of="Amount"/>
  </aggregate>
