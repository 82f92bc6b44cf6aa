#!/bin/sh
# usage: build-deb.sh BUILD VERSION
# Packs what is installed in BUILD/deb/root. It depends on the libraries that the program was linked with.
set -eu
umask 022
cd "$1/deb"
package=starload_$2_$(dpkg --print-architecture).deb

strip root/usr/bin/starload
gzip -9n root/usr/share/man/man1/starload.1
mv root/usr/share/doc/starload/LICENSE root/usr/share/doc/starload/copyright
mkdir -p debian root/DEBIAN
touch debian/control # dpkg-shlibdeps wants one
libraries=$(dpkg-shlibdeps -O root/usr/bin/starload)

cat >root/DEBIAN/control <<END
Package: starload
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-starload maintainers} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk root/usr | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, tzdata
Suggests: libsqliteodbc, odbc-postgresql, odbc-mariadb, sqlite3
Section: database
Priority: optional
Description: loader of Kimball star schemas
 Loads dimensions with their history, and facts, from ODBC sources and files
 into SQLite, DuckDB, PostgreSQL or Trino, as an XML job file describes them.
END
dpkg-deb --root-owner-group --build root "../$package" >/dev/null
echo "$1/$package"
