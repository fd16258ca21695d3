from contextlib import closing
from urllib.parse import urlsplit

import psycopg2
import pytest
from neo4j.exceptions import AuthError

from tests.services import neo4j


def with_wrong_password(url):
    return url.replace(urlsplit(url).password, "wrong")


def test_postgres_answers_in_utf8(postgres_url):
    with closing(psycopg2.connect(postgres_url)) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT length('高血压'), current_setting('server_encoding')")
        assert cursor.fetchone() == (3, "UTF8")


def test_postgres_refuses_a_wrong_password(postgres_url):
    with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
        psycopg2.connect(with_wrong_password(postgres_url))


def test_neo4j_answers_as_community_5_26(neo4j_url):
    with neo4j.connect(neo4j_url) as driver:
        kernel = driver.execute_query("CALL dbms.components()").records[0]
    assert kernel["edition"] == "community"
    assert kernel["versions"][0].startswith("5.26.")


def test_neo4j_refuses_a_wrong_password(neo4j_url):
    with neo4j.connect(with_wrong_password(neo4j_url)) as driver, pytest.raises(AuthError):
        driver.verify_connectivity()
