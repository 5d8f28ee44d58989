package credential

import (
	"path"
	"strings"
)

// attached is MySQL's flag. Its password follows with no space, and a word after it names the database.
const attached = "-pPASSWORD"

// passwordFlag returns the short flag by which a program takes a password, or "".
func passwordFlag(program string) string {
	switch program {
	case "mysql", "mysqladmin", "mysqldump", "mysqlcheck", "mariadb", "mariadb-admin", "mariadb-dump":
		return attached
	case "mongo", "mongosh", "mongodump", "mongorestore", "sshpass", "cqlsh", "rabbitmqadmin", "login": // as in docker login
		return "-p"
	case "redis-cli", "valkey-cli", "keydb-cli":
		return "-a"
	case "sqlcmd", "mosquitto_pub", "mosquitto_sub": //nolint:misspell // its name
		return "-P"
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "-w"
	}
	return ""
}

// IsArgument reports whether a program takes an argument, which follows another, as a password.
func IsArgument(program, previous, argument string) bool {
	program = path.Base(program[max(0, len(program)-maxName):]) // it is read again for each argument
	switch flag := passwordFlag(program); {
	case flag == attached:
		return strings.HasPrefix(argument, "-p") && always.holds(argument[len("-p"):])
	case program == "curl" && (previous == "-u" || previous == "--user"):
		_, password, _ := strings.Cut(argument, ":")
		return always.holds(password)
	default:
		return flag != "" && previous == flag && always.holds(argument)
	}
}

// command follows the command that a word belongs to, and returns where to go on. It reads
// the password if the word is its flag.
func (s *scanner) command(start, end int) int {
	switch word, before := s.text[start:end], s.text[:start]; {
	case s.flag == "":
		// A program's name is also a folder's, or a host's.
		if flag := passwordFlag(word); flag != "" && (!strings.HasSuffix(before, "/") || strings.HasSuffix(before, "bin/")) && !strings.HasSuffix(before, "-h ") {
			s.flag = flag
		}
	case s.flag == attached && strings.HasPrefix(word, "-p"):
		return max(end, s.value(start+len("-p"), always, false))
	case word == s.flag:
		s.flag = "" // sshpass runs ssh, whose -p is a port
		return s.after(end, nextArgument(), always)
	}
	return end
}
