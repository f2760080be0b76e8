local project = require('project')
local user = require('user')

local cart = 'shop/cart.py'

---@type { name: string, files?: table<string, string>, run: fun() }[]
local scenarios = {}

local function scenario(name, run, files)
  table.insert(scenarios, { name = name, run = run, files = files })
end

local function same(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

local function has(text, part)
  if not text:find(part, 1, true) then
    error(('%q is not in %q'):format(part, text), 2)
  end
end

---Loads the plugin from the top of the checkout, as a plugin manager does.
local function install(options)
  vim.opt.runtimepath:prepend(project.checkout)
  require('fixwright').setup(vim.tbl_extend('force', { server = vim.env.FIXWRIGHT, trusted = true }, options or {}))
  vim.cmd.runtime('plugin/fixwright.lua')
end

local function complete(line)
  return vim.fn.getcompletion(line, 'cmdline')
end

local function report(id, file, old, new)
  local options = { { label = 'Replace it', edits = { { file = file, old = old, new = new } } } }
  local location = { file = file, line = 1 }
  return vim.json.encode({ { id = id, title = 'Bad', severity = 'high', location = location, options = options } })
end

scenario('option B is applied, saved without formatters, and committed', function()
  install({ trusted = false })
  vim.api.nvim_create_autocmd('BufWritePre', { command = "call append(0, '# formatted')" })
  user.go_to(cart, 'COR-001')
  same(user.diagnostic('COR-001').severity, vim.diagnostic.severity.ERROR)
  user.code_action('COR-001 · B', 'Allow')
  user.wait_for_message('Fixed COR-001')
  has(user.prompts[2], 'python3 -m unittest')
  has(project.read(cart), 'the cart is empty')
  same(project.committed(), { 'COR-001' })
  same(project.git('status', '--porcelain'), '')
  same(vim.bo.modified, false)
  user.wait_for('the diagnostic to go', function()
    return not user.diagnostic('COR-001') and require('fixwright').status() == 'fixwright: 4 open'
  end)
end)

scenario('the plan fills the quickfix list, and follows an applied phase', function()
  install()
  vim.cmd('Fixwright plan')
  local plan = vim.fn.getqflist()
  same(#plan, 5)
  has(plan[1].text, 'Phase 1')
  has(plan[5].text, 'Phase 4')
  same(complete('Fixwright phase '), { '1', '2', '3', '4' })
  vim.cmd('Fixwright phase')
  user.wait_for_message('Fixed 2 findings in 2 commits')
  same(vim.fn.sort(project.committed()), vim.fn.sort({ plan[1].user_data.id, plan[2].user_data.id }))
  user.wait_for('a shorter plan', function()
    return #vim.fn.getqflist() == 3
  end)
  vim.cmd('Fixwright dismiss')
  user.wait_for('the entry under the cursor to go', function()
    return #vim.fn.getqflist() == 2
  end)
end)

scenario('a failing check changes nothing, and its output is in the log', function()
  install()
  user.go_to(cart, 'PRF-001')
  user.code_action('A: Use max')
  user.wait_for_message('PRF-001 was not fixed')
  same(project.committed(), {})
  same({ vim.bo.modified, project.git('status', '--porcelain') }, { false, '' })
  user.wait_for('the log', function()
    vim.cmd('Fixwright log')
    return vim.fn.search('Whole output: \\zs') > 0
  end)
  has(user.text_of(), 'Traceback')
  vim.cmd('normal! gf')
  same(vim.fn.getline(1), '$ python3 -m unittest')
end)

scenario('unsaved typing stays in the buffer and out of the commit', function()
  install()
  user.go_to(cart, 'COR-001')
  vim.fn.append(0, '# not finished')
  vim.cmd('Fixwright apply COR-001 B')
  user.wait_for_message('Save shop/cart.py')
  local committed = project.git('show', 'HEAD:' .. cart)
  has(committed, 'the cart is empty')
  same(user.text_of() .. '\n', '# not finished\n' .. committed)
  same(vim.bo.modified, true)
  vim.cmd.write()
  same(project.git('diff', '--numstat'), '1\t0\tshop/cart.py\n')
end)

scenario('undo restores the text in a new commit, and reopens the finding', function()
  install()
  local before = project.read(cart)
  user.go_to(cart, 'MNT-001')
  vim.cmd('Fixwright apply')
  user.wait_for_message('Fixed MNT-001')
  same(complete('Fixwright undo '), { 'MNT-001' })
  vim.cmd('Fixwright undo')
  user.wait_for_message('Undid MNT-001')
  same({ project.read(cart), user.text_of() .. '\n' }, { before, before })
  same(project.git('rev-list', '--count', 'HEAD'), '3\n')
  user.go_to(cart, 'MNT-001')
end)

scenario('a preview shows the diff and changes nothing', function()
  install()
  user.go_to(cart, 'COR-001')
  same(complete('Fixwright pre'), { 'preview' })
  same(complete('Fixwright preview COR-001 '), { 'A', 'B' })
  user.will_pick('B: Raise')
  vim.cmd('Fixwright preview')
  user.wait_for('the diff', function()
    return user.text_of('fixwright://preview'):find('+    if not prices:', 1, true)
  end)
  same(vim.fn.expand('%'), cart)
  same({ vim.bo.modified, project.committed() }, { false, {} })
end)

scenario('a dismissed finding can be restored', function()
  install()
  user.go_to(cart, 'COR-002')
  vim.cmd('Fixwright dismiss COR-002 shared on purpose')
  user.wait_for('the diagnostic to go', function()
    return not user.diagnostic('COR-002')
  end)
  same(complete('Fixwright restore '), { 'COR-002' })
  vim.cmd('Fixwright restore COR-002')
  user.go_to(cart, 'COR-002')
end)

scenario('a scanned file with no type keeps its BOM, CRLF and missing final newline', function()
  install()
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
  install()
  vim.cmd('Fixwright open other.json')
  user.go_to('old.txt', 'L-1')
  user.code_action('A: Replace it')
  user.wait_for_message('Fixed L-1')
  same({ project.read('old.txt'), user.text_of() }, { 'good\ncaf\233\n', 'good\ncafé' })
end, { ['old.txt'] = 'bad\ncaf\233\n', ['other.json'] = report('L-1', 'old.txt', 'bad', 'good') })

scenario('a slow check can be cancelled', function()
  install()
  vim.cmd('Fixwright apply SEC-001')
  user.wait_for('progress', function()
    return vim.lsp.status():find('Fixing')
  end)
  vim.cmd('Fixwright cancel')
  user.wait_for_message('SEC-001 was not fixed')
  same(project.committed(), {})
end, { ['fixwright.toml'] = '[[check]]\nname = "slow"\ncommand = "sleep 100"\n' })

scenario('health and help work, and a missing server is explained', function()
  install()
  user.go_to(cart, 'COR-001')
  vim.cmd.checkhealth('fixwright')
  user.wait_for('the health report', function()
    return user.text_of():find('Findings: 5', 1, true)
  end)
  vim.fn.mkdir('help/doc', 'p')
  project.write('help/doc/fixwright.txt', project.read(project.checkout .. '/doc/fixwright.txt'))
  vim.opt.runtimepath:prepend('help')
  vim.cmd.helptags('help/doc')
  vim.cmd.help(':Fixwright-undo')
  has(vim.fn.getline('.'), ':Fixwright undo [id]')
  require('fixwright').setup({ server = '/nowhere/fixwright' })
  user.wait_for_message('/nowhere/fixwright is not a program')
end)

scenario('a plain Neovim with no plugin commits a fix', function()
  vim.cmd('filetype on')
  vim.lsp.config('fixwright', { cmd = { vim.env.FIXWRIGHT, 'lsp' }, root_markers = { '.git' } })
  vim.lsp.enable('fixwright')
  user.go_to(cart, 'COR-001')
  user.code_action('COR-001 · B', 'Allow')
  user.wait_for('the result', function()
    return table.concat(user.prompts):find('Save shop/cart.py', 1, true)
  end)
  same(project.committed(), { 'COR-001' })
  has(user.text_of(), 'the cart is empty')
  vim.cmd.write()
  same(project.git('status', '--porcelain'), '')
end)

return scenarios
