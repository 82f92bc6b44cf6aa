-- 7 March: an import goes wrong, and puts each customer's name where the city belongs.
UPDATE customer SET city = name;
