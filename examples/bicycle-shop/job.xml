<?xml version="1.0" encoding="UTF-8"?>
<job name="bicycle-shop" description="Internet sales by customer, promotion and day">
  <warehouse url="sqlite:warehouse.db"/>
  <connection name="shop" odbc="Driver=SQLite3;Database=${job_dir}/shop.db"/>

  <calendar name="DimDate" from="2024-03-01" to="2024-03-31" fiscal-start="7"/>

  <dimension name="DimPromotion" scd="1" surrogate="PromotionKey">
    <query connection="shop">SELECT code, title, discount FROM offer</query>
    <key name="Code"/>
    <column name="Title"/>
    <column name="DiscountPct" from="discount" type="decimal(5,4)"/>
  </dimension>

  <dimension name="DimCustomer" scd="2" surrogate="CustomerKey" max-changed="50%">
    <query connection="shop">SELECT account, name, city FROM customer</query>
    <key name="Account"/>
    <!-- A new spelling of a name is not history. A new city is. -->
    <column name="Name" history="overwrite"/>
    <column name="City"/>
  </dimension>

  <fact name="FactInternetSales" at="OrderDate">
    <query connection="shop" watermark="modified">SELECT * FROM order_line</query>
    <key name="OrderNumber" from="order_no"/>
    <key name="LineNumber" from="line_no" type="integer"/>
    <column name="OrderDate" from="ordered" type="timestamp"/>
    <column name="Product"/>
    <column name="SalesAmount" from="amount" type="decimal(12,2)"/>
    <lookup name="CustomerKey" dimension="DimCustomer" from="account"/>
    <lookup name="PromotionKey" dimension="DimPromotion" from="offer"/>
    <lookup name="OrderDateKey" dimension="DimDate" from="ordered"/>
    <check name="no negative amount">
      SELECT OrderNumber, LineNumber, SalesAmount FROM FactInternetSales WHERE SalesAmount &lt; 0
    </check>
  </fact>
</job>
