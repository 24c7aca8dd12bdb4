package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"time"

	engine "github.com/go-sql-driver/mysql"
)

const connectTimeout = 10 * time.Second

// session is one call's connection.
type session struct {
	conn driver.Conn
	// id and version are the server's.
	id, version string
	// running says that the engine may still be at work on a query.
	running bool
}

func connect(ctx context.Context, settings *engine.Config) (*session, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	connector, err := engine.NewConnector(settings)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &session{conn: conn}, nil
}

// close ends the session, which rolls it back. The engine would notice that
// only when it next sent a row, so a query that is running is killed.
func (s *session) close(ctx context.Context, settings *engine.Config) {
	if s.running {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		// If this fails, the engine's own time limit is left.
		if killer, err := connect(ctx, settings); err == nil {
			_ = killer.exec(ctx, "KILL "+s.id)
			_ = killer.conn.Close()
		}
	}
	_ = s.conn.Close()
}

func (s *session) exec(ctx context.Context, statement string) error {
	_, err := s.conn.(driver.ExecerContext).ExecContext(ctx, statement, nil)
	return err
}

func (s *session) query(ctx context.Context, text string) (driver.Rows, error) {
	s.running = s.id != ""
	return s.conn.(driver.QueryerContext).QueryContext(ctx, text, nil)
}

// record is a row of the server's own answer, by column name. NULL is empty.
type record map[string]string

func (s *session) records(ctx context.Context, text string) ([]record, error) {
	cursor, err := s.query(ctx, text)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	var records []record
	names := cursor.Columns()
	values := make([]driver.Value, len(names))
	for {
		if err := cursor.Next(values); errors.Is(err, io.EOF) {
			s.running = false
			return records, nil
		} else if err != nil {
			return nil, err
		}
		r := record{}
		for i, value := range values {
			if text, ok := value.([]byte); ok {
				r[names[i]] = string(text)
			} else if value != nil {
				r[names[i]] = fmt.Sprint(value)
			}
		}
		records = append(records, r)
	}
}
