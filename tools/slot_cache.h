/* An inline cache for the attribute reads of the compiled logic. setup.py includes it.

   mypyc reads an attribute of a class that it has not compiled, such as a msgspec Struct, by a full
   look-up. That took a quarter of a tick. CPython's interpreter instead remembers the offset of each
   slot (LOAD_ATTR_SLOT), and this does the same. Any other attribute is looked up as usual. */

#include <Python.h>
#include <structmember.h>

#ifndef Py_GIL_DISABLED

#define SLOT_CACHE_SIZE 4096

typedef struct {
    unsigned int type_version; /* CPython gives a class a new one whenever the class changes */
    PyObject *name;            /* owned, so that its address is not reused */
    Py_ssize_t offset;         /* in an instance; 0 if the attribute is not a slot */
} SlotCacheEntry;

static SlotCacheEntry slot_cache[SLOT_CACHE_SIZE];

static Py_ssize_t slot_offset(PyTypeObject *type, PyObject *name) {
    if (type->tp_getattro != PyObject_GenericGetAttr)
        return 0;
    PyObject *found = _PyType_Lookup(type, name);
    if (!found || !Py_IS_TYPE(found, &PyMemberDescr_Type))
        return 0;
    PyMemberDef *member = ((PyMemberDescrObject *)found)->d_member;
    int is_slot = member->type == T_OBJECT_EX && PyType_IsSubtype(type, PyDescr_TYPE(found));
    return is_slot ? member->offset : 0;
}

static inline PyObject *cached_getattr(PyObject *object, PyObject *name) {
    PyTypeObject *type = Py_TYPE(object);
    unsigned int version = type->tp_version_tag;
    SlotCacheEntry *entry = &slot_cache[(((size_t)name >> 4) + version * 97) % SLOT_CACHE_SIZE];
    if (version && entry->type_version == version && entry->name == name) {
        PyObject *value = entry->offset ? *(PyObject **)((char *)object + entry->offset) : NULL;
        if (value)
            return Py_NewRef(value);
    } else if (version && PyUnicode_CheckExact(name)) {
        entry->type_version = version;
        entry->offset = slot_offset(type, name);
        Py_XSETREF(entry->name, Py_NewRef(name));
    }
    return PyObject_GetAttr(object, name);
}

#define PyObject_GetAttr cached_getattr

#endif
