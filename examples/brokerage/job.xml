<?xml version="1.0" encoding="UTF-8"?>
<job name="brokerage" description="Trades, on the account and the customer as they were at the time">
  <warehouse url="sqlite:warehouse.db"/>

  <calendar name="DimDate" from="2024-03-01" to="2024-03-31"/>

  <dimension name="DimCustomer" scd="2" surrogate="CustomerKey" durable="CustomerId" current-view="CurrentCustomer">
    <files path="drop/customers_*.csv"/>
    <changes at="changed"/>
    <key name="Customer"/>
    <column name="Tier" unknown="Unknown"/>
    <column name="PreviousTier" previous="Tier"/>
  </dimension>

  <dimension name="DimAccount" scd="2" surrogate="AccountKey">
    <files path="drop/accounts_*.csv"/>
    <changes at="changed"/>
    <key name="Account"/>
    <column name="Kind" unknown="Unknown"/>
    <lookup name="CustomerKey" dimension="DimCustomer" foreign-key="true"/>
    <lookup name="CustomerId" dimension="DimCustomer" durable="true"/>
  </dimension>

  <dimension name="DimSecurity" scd="2" surrogate="SecurityKey" resolution="day">
    <files path="drop/securities_*.csv"/>
    <changes at="changed"/>
    <key name="Symbol"/>
    <column name="Rating" unknown="Unrated"/>
  </dimension>

  <fact name="FactTrade" at="Traded">
    <files path="drop/trades_*.csv"/>
    <key name="Trade" type="integer"/>
    <column name="Traded" type="timestamp"/>
    <column name="Amount" type="decimal(12,2)"/>
    <lookup name="DateKey" dimension="DimDate" from="traded" foreign-key="true"/>
    <lookup name="SecurityKey" dimension="DimSecurity" foreign-key="true"/>
    <lookup name="AccountKey" dimension="DimAccount" foreign-key="true"/>
    <lookup name="CustomerKey" through="AccountKey.CustomerKey" foreign-key="true"/>
    <lookup name="CustomerId" through="AccountKey.CustomerId"/>
  </fact>

  <view name="AccountHistory">
    <sql>
      SELECT a.Account, a.Kind, c.Customer, c.Tier, c.PreviousTier, a.StartDate, a.EndDate
      FROM DimAccount a JOIN DimCustomer c ON c.CustomerKey = a.CustomerKey
      WHERE a.Account IS NOT NULL
    </sql>
  </view>

  <view name="Trades" description="Each trade, with the customer's tier then and now">
    <sql>
      SELECT t.Trade, t.Traded, s.Symbol, s.Rating, a.Account, a.Kind, c.Tier AS TierThen, n.Tier AS TierNow
      FROM FactTrade t
      JOIN DimSecurity s ON s.SecurityKey = t.SecurityKey
      JOIN DimAccount a ON a.AccountKey = t.AccountKey
      JOIN DimCustomer c ON c.CustomerKey = t.CustomerKey
      JOIN CurrentCustomer n ON n.CustomerId = t.CustomerId
    </sql>
  </view>
</job>
