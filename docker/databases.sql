-- Runs once, on an empty volume. Airflow and the warehouse get a database and an owner each.
\getenv airflow_password AIRFLOW_DATABASE_PASSWORD
\getenv warehouse_password WAREHOUSE_PASSWORD

CREATE ROLE airflow LOGIN PASSWORD :'airflow_password';
CREATE ROLE emrkb LOGIN CREATEROLE PASSWORD :'warehouse_password';
CREATE DATABASE airflow OWNER airflow;
CREATE DATABASE emrkb OWNER emrkb;
REVOKE ALL ON DATABASE airflow FROM PUBLIC;
