package cache

import (
	"cmp"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// entry is what is known of one name. The watch and the replies to requests both tell of it, and the newer version wins.
type entry struct {
	// watched is the last state that the watch has reported, or nil.
	watched *Object
	// replied is a state that is ahead of that, or has more of the object. It is nil if there is none.
	replied *Object
	// gone means that replied is the last state of an object that has since left the scope.
	gone bool
	// invalid is set from when a write is sent until a reply or a read says what came of it.
	invalid bool
	// writing counts the writes that are under way.
	writing int32
}

// object returns nil if there is none.
func (e entry) object() *Object {
	if e.gone {
		return nil
	}
	return cmp.Or(e.replied, e.watched)
}

// lastKnown prefers an older state to one that lacks what into has room for.
func (e entry) lastKnown(into client.Object) *Object {
	if obj := e.object(); obj == nil || obj.answers(into) || e.watched == nil {
		return obj
	}
	return e.watched
}

func (e entry) version() string {
	if obj := e.object(); obj != nil {
		return obj.version
	}
	return ""
}

// withEvent takes in what the watch reports.
func (e entry) withEvent(event *Object, deleted bool) entry {
	e.watched = event
	if deleted {
		e.watched = nil
	}
	if e.replied == nil || isOlder(event.version, e.replied.version) {
		return e
	}
	addsToEvent := e.gone || e.replied.whole && !event.whole
	if deleted || event.version != e.replied.version || !addsToEvent {
		e.replied, e.gone = nil, false
	}
	return e
}

// withReply takes in an object that a request has returned, while the watch has reported up to position.
// One that lacks the scope's labels is not a member.
func (e entry) withReply(reply *Object, isMember bool, position string) entry {
	e.invalid = e.writing > 0
	known := cmp.Or(e.replied, e.watched)
	switch {
	case known == nil && !isMember:
	case known != nil && reply.version == known.version:
		if reply.whole && !known.whole {
			e.replied = reply
		}
	case known != nil && isOlder(reply.version, known.version):
	case position == "" || isOlder(position, reply.version): // Otherwise the watch has seen the object go.
		e.replied, e.gone = reply, !isMember
	}
	return e
}

// withoutObject takes in that the object, which may be nil, no longer exists. Another of its name may have come since.
func (e entry) withoutObject(former *Object) entry {
	e.invalid = e.writing > 0
	if current := e.object(); current != nil && former != nil && current.uid == former.uid {
		e.replied, e.gone = current, true
	}
	return e
}
