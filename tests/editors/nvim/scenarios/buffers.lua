-- Scenarios for saving, reloading and undoing in buffers.
local expect = require('expect')
local plugin = require('plugin')
local project = require('project')
local user = require('user')

local has, same = expect.has, expect.same
local scenario, linter_scenario = require('registry').on_shop, require('registry').on_linted_notes
local cart = 'shop/cart.py'

local function report(id, file, old, new)
  local options = { { label = 'Replace it', edits = { { file = file, old = old, new = new } } } }
  local location = { file = file, line = 1 }
  return vim.json.encode({ { id = id, title = 'Bad', severity = 'high', location = location, options = options } })
end

---Commits a fix to a buffer that the plugin cannot save, because its file has changed since it was read.
local function fix_without_saving()
  user.go_to(cart, 'COR-001')
  vim.fn.append(0, '# not finished')
  assert(vim.uv.fs_utime(cart, os.time() + 10, os.time() + 10))
  vim.cmd('Fixwright apply COR-001 B')
  user.wait_for_message('Save shop/cart.py')
end

scenario('unsaved typing stays out of the commit, and is saved so that the disk has the fix', function()
  plugin.install()
  vim.api.nvim_create_autocmd('BufWritePre', { command = "call append(0, '# formatted')" })
  user.go_to(cart, 'COR-001')
  vim.fn.append(0, '# not finished')
  vim.cmd('Fixwright apply COR-001 B')
  vim.cmd('hide edit shop/users.py')
  user.wait_for_message('Fixed COR-001')
  local committed = project.git('show', 'HEAD:' .. cart)
  has(committed, 'the cart is empty')
  same(project.read(cart), '# not finished\n' .. committed)
  same({ vim.fn.expand('%'), vim.bo[vim.fn.bufnr(cart)].modified }, { 'shop/users.py', false })
end)

scenario('a scanned file with no type keeps its BOM, CRLF and missing final newline', function()
  plugin.install()
  vim.cmd.edit('NOTES')
  vim.cmd('Fixwright scan')
  user.go_to('NOTES', 'N-1')
  same(vim.bo.filetype, '')
  user.code_action('A: Replace it')
  user.wait_for_message('Fixed N-1')
  same(project.read('NOTES'), '\239\187\191😀 good\r\nlast')
  same(project.git('status', '--porcelain'), '')
end, {
  NOTES = '\239\187\191😀 bad\r\nlast',
  ['notes.json'] = report('N-1', 'NOTES', 'bad', 'good'),
  ['fixwright.toml'] = '[[source]]\nname = "notes"\ncommand = "cat notes.json"\n',
})

scenario('a Latin-1 file from an opened report is fixed on disk and reloaded', function()
  plugin.install()
  vim.cmd('Fixwright open other.json')
  user.go_to('old.txt', 'L-1')
  user.code_action('A: Replace it')
  user.wait_for_message('Fixed L-1')
  same({ project.read('old.txt'), user.text_of() }, { 'good\ncaf\233\n', 'good\ncafé' })
end, { ['old.txt'] = 'bad\ncaf\233\n', ['other.json'] = report('L-1', 'old.txt', 'bad', 'good') })

scenario('after :edit! the buffer gets a committed fix that was not saved', function()
  plugin.install()
  fix_without_saving()
  vim.cmd('edit!')
  local committed = project.git('show', 'HEAD:' .. cart)
  user.wait_for('the fix', function()
    return user.text_of() .. '\n' == committed and project.read(cart) == committed and not vim.bo.modified
  end)
  user.wait_for('the diagnostic to go', function()
    return user.diagnostic('MNT-001') and not user.diagnostic('COR-001')
  end)
end)

scenario('committing a file that lacks its unsaved fix reopens the finding', function()
  plugin.install()
  fix_without_saving()
  user.wait_for('the fix to count', function()
    return require('fixwright').status() == 'fixwright: 4 open'
  end)
  project.git('commit', '--all', '--message', 'chore: commit the disk')
  user.wait_for('the finding to reopen', function()
    return require('fixwright').status() == 'fixwright: 5 open'
  end)
end)

linter_scenario('a fix on a line just typed edits only the buffer, and u takes it back', function()
  plugin.watch_notes()
  vim.fn.append('$', 'I typed teh end.')
  vim.cmd.write()
  local typed, head = project.read('notes.txt'), project.git('rev-parse', 'HEAD')
  local function is_marked()
    return #vim.diagnostic.get(0, { lnum = vim.fn.line('$') - 1 }) > 0
  end
  user.wait_for('the new finding', is_marked)
  vim.fn.cursor(vim.fn.line('$'), 10)
  -- A script never waits for a key, so it has to end the undo step itself.
  vim.cmd('let &g:undolevels = &g:undolevels')

  user.code_action('Write the (no commit)')
  user.wait_for_message('with no commit')
  same(vim.fn.getline('$'), 'I typed the end.')
  same(project.read('notes.txt'), typed)
  user.wait_for('the diagnostic to go', function()
    return not is_marked()
  end)

  vim.cmd.normal('u')
  same(vim.fn.getline('$'), 'I typed teh end.')
  user.wait_for('the diagnostic to come back', is_marked)
  same(project.git('rev-parse', 'HEAD'), head)
end)
